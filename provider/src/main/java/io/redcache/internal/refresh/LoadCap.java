package io.redcache.internal.refresh;

import io.redcache.internal.context.CacheContext;
import io.redcache.internal.statistics.Counter;
import io.redcache.internal.time.Nanos;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Limits the loads of one cache that run at once in this JVM. Each needs a {@link Turn}, and turns
 * are given out first come, first served. A thread that has one needs no second, or a load that
 * reads the cache could wait for itself.
 */
public final class LoadCap {
  private static final long MAX_WAIT_SECONDS = 30;
  private static final int MAX_WAITERS = 10_000;

  /** The right to run one load, or one bulk load. */
  public final class Turn {
    private final long thread;
    private final long length;
    private final long askedAt;
    private final CompletableFuture<Boolean> settled = new CompletableFuture<>();
    private long until;

    /** Set if it ends with a put of this key that answers no thread's own miss. */
    private volatile @Nullable Object key;

    private Turn(long thread, long length, long askedAt) {
      this.thread = thread;
      this.length = length;
      this.askedAt = askedAt;
    }

    /** Completes with whether the turn came, or the wait was too long. Callers only read it. */
    public CompletableFuture<Boolean> whenSettled() {
      return settled;
    }

    /** False if the load runs on a turn that its thread had already. */
    boolean isOwn() {
      return length > 0;
    }

    void endWithPutOf(Object missed) {
      if (isOwn()) {
        key = missed;
      }
    }

    /** Gives the turn back, or leaves the queue. It may be called more than once. */
    public void end() {
      if (isOwn()) {
        change(
            () -> {
              running.remove(this);
              waiting.remove(this);
            });
      }
    }
  }

  private final CacheContext<?, ?> context;
  private final int limit;
  private final Turn free = new Turn(Miss.NO_THREAD, 0, 0);
  private final Set<Turn> running = new HashSet<>();
  private final Set<Turn> waiting = new LinkedHashSet<>();

  /**
   * The threads that are in a loader, once for each. Its turn may be tied to none, or to another.
   */
  private final List<Long> inLoader = new ArrayList<>();

  private volatile boolean full;

  public LoadCap(CacheContext<?, ?> context) {
    this.context = context;
    limit = context.configuration().getMaxConcurrentLoads().orElse(0);
    free.settled.complete(true);
  }

  public boolean isSet() {
    return limit > 0;
  }

  /**
   * Asks for a turn, which must be ended whether or not it comes.
   *
   * @param onThisThread whether the load runs on this thread
   * @param length after which it ends by itself, since a caller may never put
   */
  public Turn ask(boolean onThisThread, long length) {
    if (limit == 0) {
      return free;
    }
    Turn turn =
        new Turn(
            onThisThread ? Miss.currentThread() : Miss.NO_THREAD, length, context.store().now());
    sweep();
    synchronized (this) {
      if (onThisThread && isHeldByCurrentThread()) {
        return free;
      }
      if (waiting.size() < MAX_WAITERS) {
        waiting.add(turn);
      } else {
        turn.settled.complete(false);
      }
    }
    sweep();
    context.statistics().add(Counter.DELAYED_LOADS, turn.settled.getNow(false) ? 0 : 1);
    return turn;
  }

  public boolean isHeldByCurrentThread() {
    if (limit == 0) {
      return false;
    }
    synchronized (this) {
      return inLoader.contains(Miss.currentThread())
          || running.stream().anyMatch(turn -> turn.thread == Miss.currentThread());
    }
  }

  /** For a load that runs on the turn of the loader that asked for it. */
  public Turn borrowed() {
    return free;
  }

  /** Calls a loader whose turn has come, which is this thread's for as long as the call lasts. */
  public <T> T callLoader(Supplier<T> loader) {
    if (limit == 0) {
      return loader.get();
    }
    Long thread = Miss.currentThread();
    synchronized (this) {
      inLoader.add(thread);
    }
    try {
      return loader.get();
    } finally {
      synchronized (this) {
        inLoader.remove(thread);
      }
    }
  }

  /** Why a load whose turn did not come has failed. */
  public TimeoutException refusal() {
    return new TimeoutException(
        "its turn under maxConcurrentLoads (%d) did not come within %d s, or %d others were waiting"
            .formatted(limit, MAX_WAIT_SECONDS, MAX_WAITERS));
  }

  /** Ends the turns and waits that have run out, and every wait once the cache is closed. */
  public void sweep() {
    if (limit > 0) {
      change(() -> {});
    }
  }

  /** Ends the turn of one of the key's misses that any thread may answer. */
  void answered(Object key) {
    if (limit > 0) {
      change(
          () ->
              running.stream()
                  .filter(turn -> key.equals(turn.key))
                  .findAny()
                  .ifPresent(running::remove));
    }
  }

  boolean isFull() {
    return full;
  }

  /** Makes a change, and then wakes waiters outside the monitor, since their callbacks may load. */
  private void change(Runnable change) {
    long now = context.isClosed() ? Nanos.FOREVER : context.store().now();
    Map<Turn, Boolean> settled = new LinkedHashMap<>();
    boolean busy;
    synchronized (this) {
      change.run();
      running.removeIf(turn -> turn.until <= now);
      for (Iterator<Turn> queue = waiting.iterator(); queue.hasNext(); queue.remove()) {
        Turn next = queue.next();
        boolean comes = running.size() < limit && !context.isClosed();
        if (comes) {
          next.until = Nanos.plus(now, next.length);
          running.add(next);
        } else if (now < next.askedAt + MAX_WAIT_SECONDS * Nanos.SECOND) {
          break;
        }
        settled.put(next, comes);
      }
      full = running.size() >= limit;
      busy = !running.isEmpty();
    }
    if (busy) {
      context.alarm().ring();
    }
    settled.forEach((turn, came) -> turn.settled.complete(came));
  }
}
