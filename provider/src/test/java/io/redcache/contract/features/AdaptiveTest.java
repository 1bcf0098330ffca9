package io.redcache.contract.features;

import static io.redcache.RefreshMode.ADAPTIVE;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.NEW;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.redcache.EntrySettings;
import io.redcache.testing.ContractFixture;
import io.redcache.testing.Read;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** In {@code ADAPTIVE} the window follows the load time, and how refreshes end. */
class AdaptiveTest extends ContractFixture {
  /** A draw at which a read misses once the time left is under one scale: e to the minus one. */
  private static final double ONE_SCALE = Math.exp(-1);

  @ParameterizedTest
  @MethodSource("reads")
  void theWindowFollowsTheMeasuredLoad(Read how) {
    open(config(ADAPTIVE), how);
    draw = ONE_SCALE;

    loadsTake(0.5);
    assertThat(read()).isEqualTo(NEW);
    double fast = leadOfNextRefresh();
    cache.remove(KEY);
    loadsTake(5);
    assertThat(read()).isEqualTo(NEW);
    double slow = leadOfNextRefresh();

    assertThat(fast).isBetween(0.4, 2.0);
    assertThat(slow).isBetween(4.9, 20.0);
  }

  @Test
  void aLateRefreshDoublesTheWindowAndAnEarlyOneNarrowsItByATenth() {
    open(config(ADAPTIVE), Read.LOADER);
    draw = Math.pow(ONE_SCALE, 5);
    loadsTake(0.25);
    assertThat(read()).isEqualTo(NEW);
    List<Double> leads = new ArrayList<>();

    for (int late = 0; late < 3; late++) {
      clock.advance(99.9);
      assertThat(read()).isEqualTo(NEW);
    }
    assertThat(statistics().getLateRefreshes()).isEqualTo(3);
    for (int early = 0; early < 3; early++) {
      leads.add(leadOfNextRefresh());
    }

    // Five scales, which began at twice the load and then doubled three times.
    assertThat(leads.get(0)).isCloseTo(5 * (2 * 0.25) * 8, within(0.11));
    assertThat(leads.get(1) / leads.get(0)).isCloseTo(0.9, within(0.02));
    assertThat(leads.get(2) / leads.get(1)).isCloseTo(0.9, within(0.02));
    assertThat(statistics().getLateRefreshes()).isEqualTo(3);
  }

  @Test
  void aRefreshWithLittleOfItsWindowLeftDoesNotNarrowIt() {
    open(config(ADAPTIVE), Read.LOADER);
    draw = Math.pow(ONE_SCALE, 3);
    loadsTake(1);
    assertThat(read()).isEqualTo(NEW);
    clock.advance(99.9);
    assertThat(read()).isEqualTo(NEW);

    for (int refresh = 0; refresh < 3; refresh++) {
      assertThat(leadOfNextRefresh()).isCloseTo(3 * (2 * 1) * 2, within(0.11));
    }
  }

  @Test
  void theWindowNeverNarrowsBelowTheLoadTime() {
    open(config(ADAPTIVE), Read.LOADER);
    draw = ONE_SCALE * ONE_SCALE;
    loadsTake(4);
    assertThat(read()).isEqualTo(NEW);

    for (int refresh = 0; refresh < 12; refresh++) {
      assertThat(leadOfNextRefresh()).isGreaterThan(7.8);
    }
    assertThat(statistics().getLateRefreshes()).isZero();
  }

  @Test
  void anEntrysThresholdIsTheEarliestItMayMiss() {
    var login = EntrySettings.defaults().withDropThreshold(0.95);
    open(config(ADAPTIVE).setEntryPolicy((key, value) -> login), Read.LOADER);
    loadsTake(30);
    assertThat(read()).isEqualTo(NEW);

    assertThat(leadOfNextRefresh()).isBetween(4.8, 5.0);
  }

  /** Reads a new entry until it is refreshed, and returns the seconds that it still had. */
  private double leadOfNextRefresh() {
    double expiry = clock.seconds() + 100;
    int loads = source.loads();
    double lead = 100;
    while (source.loads() == loads) {
      clock.advance(lead > 41 ? 20 : 0.1);
      lead = expiry - clock.seconds();
      assertThat(read()).isEqualTo(NEW);
    }
    return lead;
  }
}
