package io.redcache.contract.protection;

import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.NEW;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.testing.Call;
import io.redcache.testing.Read;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** In RED with no threshold set, the window grows to fit a slow load. */
class WideningTest extends ProtectedFixture {
  @ParameterizedTest
  @MethodSource("reads")
  void onlyTheFirstRefreshIsLateAndTheWindowNarrowsWhenLoadsAreFast(Read how) {
    openDue(config(RED), how);
    loadsTake(40);
    read();
    assertThat(statistics().getLateRefreshes()).isOne();

    assertWindowOpensAt(120 + 40);
    assertThat(statistics().getLateRefreshes()).isOne();
    loadsTake(1);
    assertWindowOpensAt(201 + 40);
    assertWindowOpensAt(243 + 75);
  }

  @Test
  void aChosenThresholdStands() {
    openDue(config(RED).setDropThreshold(0.75), Read.LOADER);
    loadsTake(40);
    read();

    assertWindowOpensAt(120 + 75);
  }

  @Test
  void thePutsOfTheStampedeThatALateRefreshCausedLeaveItWide() {
    openDue(config(RED));
    assertThat(cache.get(KEY)).isNull();
    clock.moveTo(120);
    IntStream.range(0, 3).forEach(i -> assertThat(getElsewhere()).isNull());
    cache.put(KEY, NEW);

    IntStream.range(0, 3).forEach(i -> Call.run(() -> cache.put(KEY, NEW)).result());

    assertWindowOpensAt(120 + 40);
  }

  private void assertWindowOpensAt(int second) {
    int loads = source.loads();
    clock.moveTo(second - 1);
    read();
    assertThat(source.loads()).as("loads before %d s", second).isEqualTo(loads);
    clock.moveTo(second + 1);
    read();
    assertThat(source.loads()).as("loads after %d s", second).isEqualTo(loads + 1);
  }
}
