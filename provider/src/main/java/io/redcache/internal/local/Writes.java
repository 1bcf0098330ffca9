package io.redcache.internal.local;

import io.redcache.internal.statistics.Counter;
import io.redcache.internal.statistics.Statistics;
import io.redcache.internal.store.Condition;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Lifetime;
import io.redcache.internal.store.Slot;
import io.redcache.internal.store.Write;
import io.redcache.internal.store.Written;
import io.redcache.internal.time.Nanos;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Changes the entries of a local store.
 *
 * <p>An entry is <em>routine</em> if it has the cache's usual lifetime and no tags, load time or
 * lease. One routine entry replaces another unread: there is nothing to carry over, and the new one
 * ends no sooner. That saves a key that is put again and again a cache miss each time.
 */
final class Writes<K> {
  private final Table table;
  private final KeyLocks locks;
  private final Upkeep upkeep;
  private final Scales<K, ?> scales;
  private final Statistics statistics;

  /** The lifetime of the first entry that could be routine. */
  private final AtomicReference<@Nullable Lifetime> usual = new AtomicReference<>();

  Writes(Table table, KeyLocks locks, Upkeep upkeep, Scales<K, ?> scales, Statistics statistics) {
    this.table = table;
    this.locks = locks;
    this.upkeep = upkeep;
    this.scales = scales;
    this.statistics = statistics;
  }

  /** As {@link Store#write}. */
  Written write(K key, Write write) {
    Node node = table.find(key);
    if (node == null) {
      return writeAbsent(key, write);
    }
    if (!KeyLocks.tryLock(node)) {
      return Written.LOCKED;
    }
    Object state = node.state;
    boolean routine = isRoutine(write);
    // Statistics count the expiry of the old entry, and so have to read it.
    if (routine
        && node.routine
        && !statistics.isEnabled()
        && node.replaceState(state, write.next(), true)) {
      upkeep.markUsed(node);
      unlock(node, false);
      return Written.OVER_NOTHING;
    }
    return writeLocked(node, write, routine);
  }

  /** As {@link Store#touch}. */
  void touch(K key, Entry seen, Entry touched) {
    Node node = table.find(key);
    while (node != null) {
      Object state = node.state;
      Entry current = Node.entryOf(state);
      if (current == null || !haveSameTimes(current, seen)) {
        return;
      }
      Entry next = current == seen ? touched : withTimesOf(touched, current);
      if (node.replaceState(state, Node.withEntry(state, next))) {
        if (next.keptUntil() < current.keptUntil()) {
          upkeep.changed(node);
        }
        return;
      }
    }
  }

  /**
   * Wraps a node that this thread has locked.
   *
   * @param outermost false if the thread already held the lock, which its first slot will release
   */
  Slot slot(Node node, boolean outermost) {
    return new NodeSlot(node, outermost);
  }

  /** Reclaims an entry whose time is up and tells nobody, unless its node is locked. */
  void discardIfDue(Node node, long now) {
    if (KeyLocks.tryLock(node)) {
      try (Slot slot = slot(node, true)) {
        Entry entry = slot.entry();
        if (entry != null && entry.keptUntil() <= now) {
          slot.reclaim(now);
          statistics.add(Counter.EXPIRATIONS, entry.value() == null ? 0 : 1);
        }
      }
    }
  }

  /** A key without a node needs no lock: adding the node is the write. */
  private Written writeAbsent(K key, Write write) {
    Entry next = write.next();
    if (!write.accepts(null, null)) {
      return Written.refused(null);
    }
    if (next != null) {
      Node node = scales.newNode(key);
      node.initialize(next);
      scales.weigh(node, next);
      if (!table.add(node)) {
        return write(key, write);
      }
      if (upkeep.count(null, next)) {
        upkeep.changed(node);
      }
    }
    return Written.OVER_NOTHING;
  }

  private Written writeLocked(Node node, Write write, boolean routine) {
    boolean changed = false;
    try {
      while (true) {
        Object state = node.state;
        Entry current = Node.entryOf(state);
        if (!write.accepts(current, Node.leaseOf(state))) {
          node.routine = false;
          return Written.refused(current);
        }
        Entry next = write.resultOver(current);
        if (node.replaceState(state, next, routine && next == write.next())) {
          changed = replaced(node, state, next);
          return Written.over(current, write.now());
        }
      }
    } finally {
      unlock(node, changed);
    }
  }

  /** Follows up a write, and says whether {@link Upkeep} must hear of it. */
  private boolean replaced(Node node, @Nullable Object state, @Nullable Entry next) {
    Entry old = Node.entryOf(state);
    if (old != null) {
      upkeep.markUsed(node);
    }
    scales.weigh(node, next);
    boolean changed = upkeep.count(old, next) || Upkeep.isOrphan(state);
    Node.leaseEnded(state);
    return changed;
  }

  private void unlock(Node node, boolean changed) {
    locks.unlock(node);
    if (changed) {
      upkeep.changed(node);
    } else {
      upkeep.unlocked();
    }
  }

  private boolean isRoutine(Write write) {
    Entry next = write.next();
    if (next == null
        || scales.weighs()
        || !(write.condition() instanceof Condition.Routine)
        || (write.keepsLifetime() && next.keptUntil() != Nanos.FOREVER)
        || next.loadNanos() != 0
        || next.tags() != null
        || next.lifetime().widened()) {
      return false;
    }
    if (usual.get() == null) {
      usual.compareAndSet(null, next.lifetime());
    }
    return next.lifetime().equals(usual.get());
  }

  private static boolean haveSameTimes(Entry first, Entry second) {
    return first.start() == second.start() && first.expiresAt() == second.expiresAt();
  }

  private static Entry withTimesOf(Entry timed, Entry entry) {
    return entry.withTimes(timed.start(), timed.lifetime(), entry.loadNanos());
  }

  private final class NodeSlot implements Slot {
    private final Node node;
    private final boolean outermost;

    /** The entry when the key was locked or last written. Only a touch can have replaced it. */
    private @Nullable Entry untouched;

    private boolean changed;

    NodeSlot(Node node, boolean outermost) {
      this.node = node;
      this.outermost = outermost;
      untouched = node.entry();
    }

    @Override
    public @Nullable Entry entry() {
      return node.entry();
    }

    @Override
    public void write(@Nullable Entry next, long now) {
      Object state;
      do {
        state = node.state;
      } while (!publish(state, next));
    }

    @Override
    public void update(Entry next, long now) {
      Object state;
      Entry current;
      do {
        state = node.state;
        current = Node.entryOf(state);
      } while (!publish(
          state, current == null || current == untouched ? next : withTimesOf(current, next)));
    }

    @Override
    public void reclaim(long now) {
      changed |= upkeep.count(node.takeEntry(), null);
    }

    @Override
    public void close() {
      if (outermost) {
        unlock(node, changed);
      } else if (changed) {
        upkeep.changed(node);
      }
    }

    private boolean publish(@Nullable Object state, @Nullable Entry next) {
      if (!node.replaceState(state, next)) {
        return false;
      }
      untouched = next;
      changed |= replaced(node, state, next);
      return true;
    }
  }
}
