package io.redcache.lab.conditions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redcache.lab.cache.Providers;
import io.redcache.lab.load.Backend;
import io.redcache.lab.load.HotPage;
import io.redcache.lab.load.Observed;
import io.redcache.lab.load.Readers;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import javax.cache.Cache;
import javax.cache.configuration.MutableConfiguration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** That each target can be missed. The runs are made up, so no test here depends on time. */
class ConditionTest {
  private static final long SECOND = 1_000_000_000;
  private static final Map<Long, Long> IN_TIME = Map.of(1L, 0L, 2L, 1_900L, 3L, 3_800L);

  /** Loads in bursts that do not overlap. */
  private static Observed run(
      int bursts, int atOnce, Map<Long, Long> storedBy, Map<Long, Long> lastReadAt) {
    List<Backend.Load> loads = new ArrayList<>();
    for (long i = 0; i < bursts; i++) {
      loads.addAll(
          Collections.nCopies(
              atOnce, new Backend.Load(0, 2 * i * SECOND, (2 * i + 1) * SECOND, false)));
    }
    return new Observed(0, loads, List.of(new Readers.Seen(0, storedBy, lastReadAt)));
  }

  @ParameterizedTest
  @CsvSource({
    "COLD_START, 4, 2, true",
    "COLD_START, 4, 3, false",
    "CROWDED_START, 4, 3, false",
    "REMOVALS, 14, 1, true",
    "REMOVALS, 15, 1, false",
    "SLOW_LOAD, 4, 2, true",
    "SLOW_LOAD, 4, 3, false",
    "FAILING, 12, 5, true",
    "FAILING, 61, 1, false",
    "FAILING, 1, 6, false"
  })
  void loadsAreHeldToTheirLimits(Condition condition, int bursts, int atOnce, boolean met) {
    assertThat(condition.judge(run(bursts, atOnce, IN_TIME, Map.of())).met()).isEqualTo(met);
  }

  @Test
  void aCacheThatStopsRefreshingMissesTheTarget() {
    assertThat(Condition.COLD_START.judge(run(1, 1, Map.of(1L, 0L), Map.of())).met()).isFalse();
  }

  @Test
  void aPageServedPastExpiryMissesTheTarget() {
    assertThat(Condition.SLOW_LOAD.judge(run(3, 1, IN_TIME, Map.of(1L, 2_000L))).met()).isTrue();
    assertThat(Condition.SLOW_LOAD.judge(run(3, 1, IN_TIME, Map.of(1L, 2_002L))).met()).isFalse();
  }

  @Test
  void onlyTheFirstRefreshMayBeLate() {
    Observed first = run(3, 1, Map.of(1L, 0L, 2L, 2_500L, 3L, 4_000L), Map.of());
    Observed second = run(3, 1, Map.of(1L, 0L, 2L, 1_500L, 3L, 4_000L), Map.of());
    assertThat(Condition.SLOW_LOAD_UNSET.judge(first).met()).isTrue();
    assertThat(Condition.SLOW_LOAD_UNSET.judge(second).met()).isFalse();
    assertThat(Condition.SLOW_LOAD_UNSET.judge(run(1, 200, IN_TIME, Map.of())).met())
        .as("with no second refresh")
        .isFalse();
  }

  @Test
  void caffeineKeepsAnOvertakenPut() throws Exception {
    Cache<String, Long> cache =
        Providers.create(Providers.caffeine(), new MutableConfiguration<>());
    Condition.Result result =
        Condition.OVERTAKEN_PUT.measure(
            new Backend(Duration.ZERO, 1), cache, List.of(new HotPage(cache, () -> {})));
    Providers.destroy(cache);
    assertThat(result.met()).isFalse();
  }

  @Test
  void anotherJvmSeesTheBackendFail() throws IOException {
    Backend backend = new Backend(Duration.ZERO, 1);
    try (BackendPort port = new BackendPort(backend)) {
      BackendPort.load(port.port());
      backend.setFailing(true);
      assertThatThrownBy(() -> BackendPort.load(port.port())).isInstanceOf(Backend.Failure.class);
    }
    assertThat(backend.loads()).hasSize(2);
  }
}
