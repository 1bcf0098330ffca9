package io.redcache.lab.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class TrafficTest {
  private final Traffic traffic =
      new Traffic(2_000, Duration.ofMillis(50), Duration.ZERO, () -> true);

  @Test
  void oneStallDelaysEveryRequestThatFallsDueBehindIt() throws InterruptedException {
    Backend backend = new Backend(Duration.ofMillis(200), Backend.NO_POOL);
    AtomicBoolean stalled = new AtomicBoolean();
    Runnable request =
        () -> {
          if (!stalled.getAndSet(true)) {
            backend.load(0, false);
          }
        };
    Traffic.Result result = traffic.run(1, Thread::new, () -> {}, request);
    assertThat(result.slowerThan(Duration.ofMillis(100)))
        .isEqualTo(result.latencies().length)
        .isBetween(70L, 130L);
  }

  @Test
  void aRequestThatThrowsFailsTheRun() {
    Runnable request =
        () -> {
          throw new ArithmeticException();
        };
    assertThatThrownBy(() -> traffic.run(2, Thread::new, () -> {}, request))
        .hasCauseInstanceOf(ArithmeticException.class);
  }
}
