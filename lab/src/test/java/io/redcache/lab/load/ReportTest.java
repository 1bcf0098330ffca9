package io.redcache.lab.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.lab.load.Backend.Load;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReportTest {
  private static final long MILLI = 1_000_000;
  private static final Workload WORKLOAD =
      new Workload(1, 1, 2, Duration.ofSeconds(1), Duration.ofMillis(100), Backend.NO_POOL);

  private static Load load(int key, long startMillis, boolean discarded) {
    return new Load(key, startMillis * MILLI, (startMillis + 100) * MILLI, discarded);
  }

  private static Report report(Load... loads) {
    long[] latencies = {MILLI, 50 * MILLI, 51 * MILLI, 100 * MILLI};
    return new Report(
        Contender.RED, WORKLOAD, new Traffic.Result(0, latencies, 0), List.of(loads), 0);
  }

  @Test
  void loadsBelongToOneRefreshUntilJustAfterTheFirstPut() {
    Report report =
        report(load(0, 2000, false), load(0, 0, false), load(0, 50, false), load(0, 101, false));
    assertThat(report.loadsPerRefresh().getCount()).isEqualTo(2);
    assertThat(report.loadsPerRefresh().getMax()).isEqualTo(3);
    assertThat(report.peakLoads()).isEqualTo(2);
    assertThat(report.delayedPerRefresh()).isEqualTo(1);
  }

  @Test
  void keysAreRefreshedApartButShareTheBackend() {
    Report report = report(load(0, 0, false), load(1, 10, false));
    assertThat(report.loadsPerRefresh().getMax()).isEqualTo(1);
    assertThat(report.peakLoads()).isEqualTo(2);
  }

  @Test
  void aLoadThatIsThrownAwayDoesNotEndItsRefresh() {
    assertThat(report(load(0, 0, true), load(0, 900, false)).loadsPerRefresh().getMax())
        .isEqualTo(2);
  }
}
