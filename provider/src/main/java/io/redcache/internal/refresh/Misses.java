package io.redcache.internal.refresh;

import io.redcache.internal.expiry.Attempt;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Packer;
import io.redcache.internal.time.Nanos;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The misses in this JVM that still await their put. They tell which thread is owed a re-check
 * miss, and how long a load took that the cache did not run.
 *
 * <p>A miss is tied to the write that it saw, so a write on another node voids it too. One that no
 * put answers is forgotten after a while, and the oldest go first if there are too many.
 */
public final class Misses<K> {
  private static final int MAX_KEYS = 16_384;
  private static final int MAX_THREADS_PER_KEY = 64;
  private static final long COLD_MEMORY = 60 * Nanos.SECOND;

  /** The thread of a miss that won no election. */
  private static final long NOBODY = -1;

  private static final class Miss {
    final long thread;
    final Attempt attempt;

    /** Only its own thread reads or clears this. */
    boolean recheck;

    Miss(long thread, Attempt attempt, boolean recheck) {
      this.thread = thread;
      this.attempt = attempt;
      this.recheck = recheck;
    }

    /** A slow load ends after its entry has gone, so the miss is kept for another lifetime. */
    long forgetAt() {
      Entry seen = attempt.seen();
      return seen == null || attempt.at() >= seen.keptUntil()
          ? Nanos.plus(attempt.at(), COLD_MEMORY)
          : Nanos.plus(
              seen.keptUntil(), Math.max(seen.lifetime().length(), RefreshPolicy.USUAL_LEASE));
    }
  }

  /** Immutable lists, oldest first, so that a read in the window looks without a lock. */
  private final Map<K, List<Miss>> misses = new ConcurrentHashMap<>();

  private final ReentrantLock shedding = new ReentrantLock();
  private final Packer<K> keys;

  public Misses(Packer<K> keys) {
    this.keys = keys;
  }

  /** Notes that this thread was told to refresh a key. */
  public void elected(K key, @Nullable Entry seen, long now, boolean recheck) {
    Miss miss = new Miss(currentThread(), new Attempt(seen, now), recheck);
    misses.merge(keys.copy(key), List.of(miss), (earlier, unused) -> append(earlier, miss));
    shed();
  }

  /** Notes the first miss of a key with no value, only to time its load. */
  public void timeColdMiss(K key, @Nullable Entry seen, long now) {
    if (!misses.containsKey(key)) {
      misses.putIfAbsent(keys.copy(key), List.of(new Miss(NOBODY, new Attempt(seen, now), false)));
      shed();
    }
  }

  /** Says, once, that this thread's read must miss again. */
  public boolean takeRecheck(K key, @Nullable Entry entry) {
    Miss own = own(misses.get(key));
    if (own == null || !own.recheck) {
      return false;
    }
    own.recheck = false;
    return Entry.unchanged(own.attempt.seen(), entry);
  }

  public void cancelRecheck(K key) {
    takeRecheck(key, null);
  }

  /** Whether this thread won the key's latest election here, and so must not wait for itself. */
  public boolean isRefresher(K key) {
    List<Miss> all = misses.get(key);
    return all != null && latest(all).thread == currentThread();
  }

  public boolean awaitsPut(K key) {
    return misses.containsKey(key);
  }

  /**
   * Forgets a key's misses, because it is being written or removed.
   *
   * @return the miss that a put by this thread answers
   */
  public @Nullable Attempt answer(K key, @Nullable Entry current) {
    List<Miss> all = misses.remove(key);
    if (all == null) {
      return null;
    }
    Miss own = own(all);
    Attempt attempt = (own != null ? own : answeredByAnother(all)).attempt;
    return current == null || Entry.unchanged(attempt.seen(), current) ? attempt : null;
  }

  public void sweep(long now) {
    misses.values().removeIf(all -> latest(all).forgetAt() <= now);
  }

  public void clear() {
    misses.clear();
  }

  private void shed() {
    if (misses.size() > MAX_KEYS && shedding.tryLock()) {
      try {
        List<Map.Entry<K, List<Miss>>> all = new ArrayList<>(misses.entrySet());
        all.sort((a, b) -> Long.compare(missedAt(a.getValue()), missedAt(b.getValue())));
        all.subList(0, all.size() / 2).forEach(old -> misses.remove(old.getKey(), old.getValue()));
      } finally {
        shedding.unlock();
      }
    }
  }

  private static List<Miss> append(List<Miss> earlier, Miss miss) {
    List<Miss> all = new ArrayList<>(earlier);
    all.removeIf(old -> old.thread == miss.thread);
    all.add(miss);
    return List.copyOf(all.subList(Math.max(0, all.size() - MAX_THREADS_PER_KEY), all.size()));
  }

  private static @Nullable Miss own(@Nullable List<Miss> all) {
    for (int i = 0; all != null && i < all.size(); i++) {
      if (all.get(i).thread == currentThread()) {
        return all.get(i);
      }
    }
    return null;
  }

  /**
   * A put from a thread that never missed may answer the latest miss, or a slow one before it. To
   * time it from the latest would keep leases too short for good, so we err by one lease the other
   * way, which the next refresh corrects.
   */
  private static Miss answeredByAnother(List<Miss> all) {
    Miss latest = latest(all);
    Miss before = all.get(Math.max(0, all.size() - 2));
    return Entry.unchanged(before.attempt.seen(), latest.attempt.seen()) ? before : latest;
  }

  private static Miss latest(List<Miss> all) {
    return all.get(all.size() - 1);
  }

  private static long missedAt(List<Miss> all) {
    return latest(all).attempt.at();
  }

  /** An id, because holding the thread would keep a finished one alive. */
  private static long currentThread() {
    return Thread.currentThread().getId();
  }
}
