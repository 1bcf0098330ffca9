package io.redcache.lab.soak;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TrendTest {
  private static boolean isFlat(IntToDoubleFunction series) {
    return Trend.of(IntStream.range(0, 20).mapToDouble(series).boxed().toList()).isFlat();
  }

  @Test
  void steadyGrowthIsALeak() {
    assertThat(isFlat(sample -> 10 + 0.2 * sample)).isFalse();
  }

  @Test
  void aTableThatFillsAndShedsIsNot() {
    assertThat(isFlat(sample -> 10 + sample % 7)).isTrue();
  }

  @Test
  void warmingUpAndASingleSpikeAreNot() {
    assertThat(isFlat(sample -> sample == 19 ? 50 : Math.min(10, 2 * sample))).isTrue();
  }
}
