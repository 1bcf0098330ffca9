package io.redcache.remote.internal.outage;

import io.redcache.internal.store.Condition;
import io.redcache.internal.store.Store;
import io.redcache.internal.store.TagLog;
import io.redcache.internal.store.Write;
import io.redcache.internal.store.Written;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;

/**
 * The removals that one cache owes its shared store after an outage: keys, tags or everything.
 *
 * <p>Callers go on adding while it is replayed. A busy cache's debt might therefore never be empty,
 * so the last round holds them off. That round neither takes a key's lock nor clears the cache,
 * because a lock's holder may be one of those callers.
 */
final class OwedRemovals<K> {
  /** With more keys or tags than these, the whole cache is cleared instead. */
  static final int MOST_KEYS = 10_000;

  static final int MOST_TAGS = 1_000;

  private static final int OPEN_ROUNDS = 3;
  private static final int BATCH = 500;

  private final ReentrantLock lock = new ReentrantLock();
  private Removals<K> owed = new Removals<>();
  private boolean settled;

  /** Takes a key that nobody else can change. */
  void add(K key) {
    change(removals -> removals.add(key));
  }

  void addTag(String tag, boolean removes) {
    change(removals -> removals.addTag(tag, removes));
  }

  void addEverything() {
    change(Removals::addEverything);
  }

  boolean isEmpty() {
    lock.lock();
    try {
      return owed.isEmpty();
    } finally {
      lock.unlock();
    }
  }

  /**
   * Makes the removals. Whatever is not made, even if this throws, stays owed.
   *
   * @param whenSettled runs once nothing is owed, before any caller learns that it came too late
   * @return false if something is still owed
   */
  boolean replay(Store<K, ?> shared, Runnable whenSettled) {
    for (int round = 0; round < OPEN_ROUNDS; round++) {
      replayRound(shared);
    }
    lock.lock();
    try {
      if (!owed.everything) { // Clearing waits for locked keys.
        replayRound(shared);
      }
      if (owed.isEmpty()) {
        whenSettled.run();
        settled = true;
      }
      return settled;
    } finally {
      lock.unlock();
    }
  }

  private void replayRound(Store<K, ?> shared) {
    Removals<K> taken;
    lock.lock();
    try {
      taken = owed;
      owed = new Removals<>();
    } finally {
      lock.unlock();
    }
    try {
      taken.makeIn(shared);
    } finally {
      change(removals -> removals.addAll(taken));
    }
  }

  private void change(Consumer<Removals<K>> change) {
    lock.lock();
    try {
      if (settled) {
        throw new IllegalStateException("The outage is over, and the shared store takes this step");
      }
      change.accept(owed);
    } finally {
      lock.unlock();
    }
  }

  private static final class Removals<K> {
    private final Set<K> keys = new HashSet<>();

    /** Whether each is to be removed, or only expired. */
    private final Map<String, Boolean> tags = new HashMap<>();

    private boolean everything;

    void add(K key) {
      if (!everything && keys.add(key) && keys.size() > MOST_KEYS) {
        addEverything();
      }
    }

    void addTag(String tag, boolean removes) {
      if (!everything) {
        tags.merge(tag, removes, Boolean::logicalOr);
      }
      if (tags.size() > MOST_TAGS) {
        addEverything();
      }
    }

    void addEverything() {
      everything = true;
      keys.clear();
      tags.clear();
    }

    void addAll(Removals<K> other) {
      if (other.everything) {
        addEverything();
      }
      other.keys.forEach(this::add);
      other.tags.forEach(this::addTag);
    }

    boolean isEmpty() {
      return !everything && keys.isEmpty() && tags.isEmpty();
    }

    /** Forgets each removal once it is made. */
    void makeIn(Store<K, ?> shared) {
      if (everything) {
        shared.clear();
        everything = false;
      }
      TagLog.Position end = null;
      for (Map.Entry<String, Boolean> tag : Map.copyOf(tags).entrySet()) {
        TagLog.Mark mark = new TagLog.Mark(tag.getKey(), tag.getValue(), shared.now());
        end = Objects.requireNonNull(shared.tagLog()).append(mark, end).end();
        tags.remove(mark.tag());
      }
      List<K> all = List.copyOf(keys);
      for (int from = 0; from < all.size(); from += BATCH) {
        delete(shared, all.subList(from, Math.min(all.size(), from + BATCH)));
      }
    }

    /** A key that is locked, or is written between our two tries, is left for the next round. */
    private void delete(Store<K, ?> shared, List<K> batch) {
      long now = shared.now();
      Map<K, Write> guesses = new HashMap<>();
      batch.forEach(key -> guesses.put(key, new Write(Condition.ROUTINE, null, false, now)));
      Map<K, Written> results = new HashMap<>(shared.writeAll(guesses));
      Map<K, Write> informed = new HashMap<>();
      results.forEach(
          (key, written) -> {
            if (written.status() == Written.Status.REFUSED) {
              informed.put(
                  key, new Write(new Condition.Unchanged(written.found()), null, false, now));
            }
          });
      if (!informed.isEmpty()) {
        results.putAll(shared.writeAll(informed));
      }
      results.forEach(
          (key, written) -> {
            if (written.wasMade()) {
              keys.remove(key);
            }
          });
    }
  }
}
