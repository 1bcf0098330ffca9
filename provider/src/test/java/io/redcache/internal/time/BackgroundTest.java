package io.redcache.internal.time;

import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.testing.Await;
import io.redcache.testing.Logs;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Many caches share a manager's threads, and none holds up another. */
class BackgroundTest {
  private final Background background = new Background(getClass().getClassLoader());

  @AfterEach
  void close() {
    background.close();
  }

  @Test
  void blockedAndFailingHousekeepingHoldsUpNoOtherAndNeverOverlapsItself() {
    Semaphore blocked = new Semaphore(0);
    AtomicInteger starts = new AtomicInteger();
    AtomicInteger rounds = new AtomicInteger();
    try (Logs logs = new Logs()) {
      for (int cache = 0; cache < 3; cache++) {
        var unused =
            background.housekeep(
                "blocked",
                () -> {
                  starts.incrementAndGet();
                  blocked.acquireUninterruptibly();
                });
      }
      var unusedFailing =
          background.housekeep(
              "failing",
              () -> {
                throw new IllegalStateException("Broken");
              });
      var unusedHealthy = background.housekeep("healthy", rounds::incrementAndGet);

      Await.eventually(() -> assertThat(rounds).hasValueGreaterThan(2));

      Await.eventually(() -> assertThat(starts).hasValue(3));
      Await.eventually(
          () -> assertThat(logs.messages()).anyMatch(line -> line.contains("failing")));
      background.close();
    } finally {
      blocked.release(Integer.MAX_VALUE);
    }
  }

  @Test
  void housekeepingRestsUntilItsAlarmIsRung() {
    Alarm alarm = new Alarm(TimeUnit.HOURS.toNanos(1));
    AtomicInteger runs = new AtomicInteger();
    AtomicInteger rounds = new AtomicInteger();
    var unusedResting = background.housekeep("resting", alarm, runs::incrementAndGet);
    var unusedBusy = background.housekeep("busy", rounds::incrementAndGet);
    Await.eventually(() -> assertThat(rounds).hasValueGreaterThan(2));
    Await.eventually(() -> assertThat(runs).hasValue(1));

    alarm.ring();
    Await.eventually(() -> assertThat(runs).hasValue(2));
    alarm.ringWithin(1);
    Await.eventually(() -> assertThat(runs).hasValue(3));
  }

  @Test
  void aCancelledTaskStopsAndALaterOneStartsTheTicksAgain() {
    AtomicInteger cancelled = new AtomicInteger();
    AtomicInteger later = new AtomicInteger();
    background.onTick(cancelled::incrementAndGet).cancel(false);

    var unused = background.onTick(later::incrementAndGet);
    Await.eventually(() -> assertThat(later).hasValueGreaterThan(0));
    int before = cancelled.get();
    int seen = later.get();
    Await.eventually(() -> assertThat(later).hasValueGreaterThan(seen));

    assertThat(cancelled).hasValue(before);
  }
}
