package io.redcache.spring.internal.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WriteOrderTest {
  private final Queue<Runnable> pool = new ArrayDeque<>();
  private final List<String> done = new ArrayList<>();
  private volatile boolean full;
  private final WriteOrder order = new WriteOrder("pages", () -> this::execute);

  @Test
  void aWriteWaitsOnlyForThoseThatConcernItsKey() {
    var last =
        Stream.of("a", "a", "b", null, "c")
            .map(key -> order.write(key, () -> done.add(String.valueOf(key))))
            .toList()
            .get(4);
    assertThat(pool).hasSize(2);

    while (!pool.isEmpty()) {
      pool.remove().run();
    }

    assertThat(last).isCompleted();
    assertThat(done).containsExactly("a", "b", "a", "null", "c");
  }

  @Test
  void theLineIsBoundedAndEndsEvenIfThePoolRefusesAllOfIt() {
    var writes = Stream.generate(() -> order.write("key", () -> {})).limit(10_002).toList();
    assertThatThrownBy(writes.get(10_001)::join).hasMessageContainingAll("'pages'", "10000 writes");

    full = true;
    pool.remove().run();

    assertThat(writes.get(10_000))
        .failsWithin(Duration.ofMinutes(2))
        .withThrowableThat()
        .withCauseInstanceOf(RejectedExecutionException.class);
  }

  private void execute(Runnable task) {
    if (full) {
      throw new RejectedExecutionException();
    }
    pool.add(task);
  }

  /** A read that waited here would go on, and call its method, on the writer's thread. */
  @Test
  void withoutAPoolNoCallWaitsEvenForTheFirstWrite() {
    WriteOrder direct = new WriteOrder("pages", () -> Runnable::run);

    var write =
        direct.write(
            "key",
            () ->
                assertThat(direct.read("key", () -> CompletableFuture.completedFuture(1)))
                    .isDone());

    assertThat(write).isCompleted();
  }
}
