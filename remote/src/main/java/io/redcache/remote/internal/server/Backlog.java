package io.redcache.remote.internal.server;

import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Notes when each asynchronous step joined the queue of its pool.
 *
 * <p>A silent server holds each of the pool's threads for a timeout, so a long queue would take
 * minutes to fail. Instead, a step's first call shares any timeout that happened while it queued.
 */
public final class Backlog {
  private static final ThreadLocal<@Nullable Long> QUEUED_AT = new ThreadLocal<>();

  private Backlog() {}

  public static Executor of(Executor pool) {
    return step -> {
      long queuedAt = System.nanoTime();
      pool.execute(
          () -> {
            QUEUED_AT.set(queuedAt);
            try {
              step.run();
            } finally {
              QUEUED_AT.remove();
            }
          });
    };
  }

  /** When the current thread's step was queued, if it has one and has not asked before. */
  public static @Nullable Long takeQueuedAt() {
    Long queuedAt = QUEUED_AT.get();
    if (queuedAt != null) {
      QUEUED_AT.remove();
    }
    return queuedAt;
  }
}
