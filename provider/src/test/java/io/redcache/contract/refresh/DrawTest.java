package io.redcache.contract.refresh;

import static io.redcache.RefreshMode.CLASSIC_RED;
import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.OLD;
import static io.redcache.testing.Values.WRITTEN;
import static io.redcache.testing.Values.entries;
import static io.redcache.testing.Values.keys;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.redcache.RefreshMode;
import io.redcache.testing.ContractFixture;
import io.redcache.testing.Policy;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The chance of an early miss is {@code (age - threshold) / (1 - threshold)}. */
class DrawTest extends ContractFixture {
  static Stream<Arguments> modesAndThresholds() {
    return cross(List.of(RED, CLASSIC_RED), List.of(0.0, 0.5, 0.75, 1.0));
  }

  @ParameterizedTest
  @MethodSource("modesAndThresholds")
  void theShareOfEarlyMissesFollowsTheFormula(RefreshMode mode, double threshold) {
    int trials = scaled(2_000);
    open(config(mode).setDropThreshold(threshold).setRandomSource(new Random(107)::nextDouble));

    for (double age : new double[] {0.4, 0.6, 0.8, 0.95}) {
      cache.putAll(entries(trials));
      clock.advance(100 * age);
      long misses = keys(trials).stream().filter(key -> cache.get(key) == null).count();

      double p = age <= threshold ? 0 : (age - threshold) / (1 - threshold);
      double fourSigma = 4 * Math.sqrt(p * (1 - p) / trials);
      assertThat((double) misses / trials).as("at age %s", age).isCloseTo(p, within(fourSigma));
    }
  }

  @ParameterizedTest
  @CsvSource({"0.75, 80, 0.2", "0.75, 87.5, 0.5", "0.5, 95, 0.9", "0, 1, 0.01"})
  void aReadMissesOnlyIfItDrawsBelowTheProbability(double threshold, double age, double p) {
    openAged(config(RED).setDropThreshold(threshold), age);

    draw = p + 1e-6;
    assertThat(getElsewhere()).isEqualTo(OLD);
    draw = p - 1e-6;
    assertThat(getElsewhere()).isNull();
  }

  @Test
  void theWindowFollowsTheLifetimeThatAnUpdateSets() {
    var policy = Policy.created(100).onUpdate(() -> Policy.seconds(20));
    openAged(config(RED).setExpiryPolicyFactory(policy.factory()), 10);
    cache.put(KEY, WRITTEN);

    clock.moveTo(25);
    assertThat(getElsewhere()).isEqualTo(WRITTEN);
    clock.moveTo(25.1);
    assertThat(getElsewhere()).isNull();
  }

  @Test
  void anUpdateThatKeepsTheDeadlineKeepsTheWindow() {
    openAged(fixedDeadline(RED), 70);
    cache.put(KEY, WRITTEN);

    clock.moveTo(75.1);

    assertThat(getElsewhere()).isNull();
  }
}
