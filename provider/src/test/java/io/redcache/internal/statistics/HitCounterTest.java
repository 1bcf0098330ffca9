package io.redcache.internal.statistics;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.Phaser;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HitCounterTest {
  private static final int HITS = 2_000;

  private final HitCounter counter = new HitCounter();

  @Test
  void threadsThatShareSlotsAndEndLoseNoHit() throws InterruptedException {
    int count = 2 * HitCounter.SLOTS;
    for (int round = 1; round <= 3; round++) {
      Phaser together = new Phaser(count);
      List<Thread> threads =
          Stream.generate(
                  () ->
                      new Thread(
                          () -> {
                            counter.increment();
                            together.arriveAndAwaitAdvance();
                            hit(HITS - 1);
                          }))
              .limit(count)
              .toList();
      threads.forEach(Thread::start);
      long last = 0;
      for (Thread thread : threads) {
        thread.join();
        long sum = counter.sum();
        assertThat(sum).isGreaterThanOrEqualTo(last);
        last = sum;
      }

      assertThat(counter.sum()).isEqualTo((long) round * count * HITS);
    }
  }

  @Test
  void aResetForgetsTheHitsOfLiveAndEndedThreads() throws InterruptedException {
    Thread ended = new Thread(() -> hit(HITS));
    ended.start();
    ended.join();
    hit(HITS);

    counter.reset();
    assertThat(counter.sum()).isZero();
    hit(3);
    assertThat(counter.sum()).isEqualTo(3);
  }

  private void hit(int times) {
    for (int i = 0; i < times; i++) {
      counter.increment();
    }
  }
}
