package io.redcache.internal.refresh;

import io.redcache.internal.expiry.Attempt;
import io.redcache.internal.store.Entry;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * When each key was missed in this JVM, to time a load whose put comes from another thread than its
 * miss. Past the limit the older half of the keys is forgotten.
 */
final class LoadTimer<K> {
  static final int MAX_KEYS = 16_384;

  /**
   * A put may answer the latest miss, or a slow one before it. To time it from the latest would
   * keep leases too short for good, so it is timed from the one before, which the next refresh
   * corrects.
   */
  private record Started(Attempt answered, Attempt latest) {
    Started then(Started next) {
      return Entry.unchanged(latest.seen(), next.latest.seen())
          ? new Started(latest, next.latest)
          : next;
    }
  }

  private final Map<K, Started> started = new ConcurrentHashMap<>();
  private final ReentrantLock shedding = new ReentrantLock();

  /** The key must be one that nobody else can change. */
  void start(K key, Attempt attempt) {
    started.merge(key, new Started(attempt, attempt), Started::then);
    if (started.size() > MAX_KEYS && shedding.tryLock()) {
      try {
        List<Map.Entry<K, Started>> all = new ArrayList<>(started.entrySet());
        all.sort(Comparator.comparingLong(each -> each.getValue().latest().at()));
        Set<Started> older = Collections.newSetFromMap(new IdentityHashMap<>());
        all.subList(0, all.size() / 2).forEach(each -> older.add(each.getValue()));
        retain(each -> !older.contains(each));
      } finally {
        shedding.unlock();
      }
    }
  }

  @Nullable Attempt find(K key) {
    Started found = started.get(key);
    return found == null ? null : found.answered();
  }

  void stop(K key) {
    started.remove(key);
  }

  void sweep(long now) {
    retain(each -> now < Miss.forgetAt(each.latest()));
  }

  void clear() {
    retain(each -> false);
  }

  /** A key that was changed after its miss cannot be removed by itself, so then all start anew. */
  private void retain(Predicate<Started> kept) {
    started.forEach(
        (key, each) -> {
          if (!kept.test(each) && !started.remove(key, each) && started.size() > MAX_KEYS) {
            started.clear();
          }
        });
  }
}
