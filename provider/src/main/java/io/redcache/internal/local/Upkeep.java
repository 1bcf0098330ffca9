package io.redcache.internal.local;

import static java.util.Objects.requireNonNull;

import io.redcache.internal.statistics.Counter;
import io.redcache.internal.statistics.Statistics;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Lease;
import io.redcache.internal.time.Alarm;
import io.redcache.internal.time.Nanos;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a store within its bounds: it evicts entries, finds those that are due, and drops the
 * orphans, which are the leases of keys without an entry. A load's lease is no orphan, because the
 * load ends it.
 *
 * <p>One lock guards all of that. Whoever changes a node in a way that matters here calls {@link
 * #changed} afterwards, and the records are then made to agree with the node <em>as it is by
 * then</em>. So reports may come late, twice or out of order. Under the lock no user code runs, and
 * key locks are only tried.
 *
 * <p>Writers that meet at the lock switch to {@link Backlog batches} until the next tick, so that
 * the lock and the records change cores once for many writes.
 */
final class Upkeep {
  /** Beyond this many orphans, those that would be dropped first go at once. */
  static final int MAX_ORPHANS = 32_768;

  /** The {@linkplain Node#has mark} of an orphan. Eviction has the higher bits. */
  private static final int ORPHAN = 1;

  /** How many nodes a sweep handles before it lets writers in. */
  private static final int SWEEP_BATCH = 256;

  private final BriefLock lock = new BriefLock();

  /** Makes a sweep wait for one under way, so that it returns with the work done. */
  private final ReentrantLock sweeping = new ReentrantLock();

  private final Deadlines entries = new Deadlines();
  private final Deadlines orphans = new Deadlines();
  private final LongAdder size = new LongAdder();
  private final KeyLocks locks;
  private final Statistics statistics;
  private final Executor background;
  private final Alarm alarm;
  private final boolean weighs;
  private int orphanCount;
  private long sweptAt;

  /** A copy of the epoch of {@link Eviction}, away from the fields that every miss writes. */
  private byte epoch;

  private volatile @Nullable Eviction eviction;
  private volatile @Nullable Backlog backlog;

  /** Whether the limit is exceeded because the victims were locked. */
  private volatile boolean overfull;

  /** Before this instant a sweep has nothing to do. */
  private volatile long nextSweep = Nanos.FOREVER;

  Upkeep(KeyLocks locks, Statistics statistics, Executor background, Alarm alarm, boolean weighs) {
    this.alarm = alarm;
    this.background = background;
    this.locks = locks;
    this.statistics = statistics;
    this.weighs = weighs;
  }

  void markUsed(Node node) {
    node.markUsed(epoch);
  }

  long nextSweep() {
    return nextSweep;
  }

  long size() {
    catchUp();
    return Math.max(0, size.sum());
  }

  /**
   * Counts a change of entry.
   *
   * @return whether it must also be reported to {@link #changed}
   */
  boolean count(@Nullable Entry old, @Nullable Entry next) {
    if (old != null && next != null) {
      return weighs || next.keptUntil() < old.keptUntil();
    }
    if (old != null || next != null) {
      size.add(old == null ? 1 : -1);
    }
    return old != null || (next != null && (eviction != null || next.keptUntil() != Nanos.FOREVER));
  }

  /** Brings the records of a node up to date, now or with the next batch, and evicts to fit. */
  void changed(Node node) {
    Backlog batches = backlog;
    if (batches != null && batches.add(node)) {
      return;
    }
    if (!lock.tryLock()) {
      lock.lock();
      startBatching();
    }
    try {
      record(node);
      trim();
    } finally {
      lock.unlock();
    }
  }

  /** Evicts what could not be evicted while it was locked. */
  void unlocked() {
    if (overfull) {
      recordAll(List.of());
    }
  }

  /** Records the changes that wait in batches. */
  void catchUp() {
    Backlog batches = backlog;
    if (batches != null) {
      batches.flush();
    }
  }

  /** Sets the limit on the number or weight of entries, with zero for none, and evicts to fit. */
  void limit(long limit, Iterable<Node> nodes) {
    stopBatching();
    lock.lock();
    try {
      Eviction current = eviction;
      if (current != null) {
        current.setLimit(limit == 0 ? Long.MAX_VALUE : limit);
        if (weighs) {
          // An entry that is now heavier than the whole budget must go before it flushes others.
          nodes.forEach(this::record);
        }
      } else if (limit > 0) {
        // A writer publishes and then looks for a limit, so we see its node or it sees this.
        eviction = new Eviction(limit);
        nodes.forEach(this::record);
      }
      trim();
    } finally {
      lock.unlock();
    }
  }

  /** Drops spent orphans, and reports the entries that are due. Those stay filed until they go. */
  void sweep(long now, Consumer<Node> due) {
    stopBatching();
    unlocked();
    if (now < nextSweep) {
      return;
    }
    sweeping.lock();
    try {
      List<Node> batch = new ArrayList<>();
      for (boolean first = true; refile(now, first, batch); first = false) {
        batch.forEach(due);
        batch.clear();
      }
    } finally {
      sweeping.unlock();
    }
  }

  /** Handles some of the nodes whose buckets have opened, and returns false if there were none. */
  private boolean refile(long now, boolean first, List<Node> due) {
    lock.lock();
    try {
      if (first) {
        sweptAt = now;
        entries.open(now);
        orphans.open(now);
      }
      int handled = 0;
      for (Node node; handled < SWEEP_BATCH && (node = nextOpened()) != null; handled++) {
        Object state = node.state;
        Entry entry = Node.entryOf(state);
        if (entry != null && entry.keptUntil() <= now) {
          due.add(node);
        } else if (orphanedUntil(state) <= now) {
          dropOrphan(node, state);
        }
        record(node);
      }
      if (handled == 0) {
        nextSweep = Math.min(entries.nextOpening(), orphans.nextOpening());
      }
      return handled > 0;
    } finally {
      lock.unlock();
    }
  }

  private @Nullable Node nextOpened() {
    Node node = entries.nextOpened();
    return node != null ? node : orphans.nextOpened();
  }

  private void startBatching() {
    Eviction current = eviction;
    // A few heavy entries could overdraw a budget by any amount.
    if (backlog == null && !weighs) {
      backlog = Backlog.within(current == null ? Long.MAX_VALUE : current.limit(), this::recordAll);
      alarm.ring();
    }
  }

  private void stopBatching() {
    Backlog batches = backlog;
    if (batches != null) {
      batches.close();
      lock.lock();
      try {
        backlog = backlog == batches ? null : backlog;
      } finally {
        lock.unlock();
      }
    }
  }

  private void recordAll(List<Node> nodes) {
    lock.lock();
    try {
      for (int i = 0; i < nodes.size(); i++) {
        record(nodes.get(i));
      }
      trim();
    } finally {
      lock.unlock();
    }
  }

  private void record(Node node) {
    Object state = node.state;
    Entry entry = Node.entryOf(state);
    boolean orphan = isOrphan(state);
    if (orphan != node.has(ORPHAN)) {
      node.set(ORPHAN, orphan);
      orphanCount += orphan ? 1 : -1;
    }
    Deadlines.remove(node);
    long deadline = entry == null ? orphanedUntil(state) : entry.keptUntil();
    if (orphan || deadline != Nanos.FOREVER) {
      long opens = (orphan ? orphans : entries).add(node, deadline, sweptAt);
      if (opens < nextSweep) {
        nextSweep = opens;
        alarm.ring();
      }
    }
    Eviction current = eviction;
    if (current != null) {
      current.record(node, entry != null);
    }
  }

  private void trim() {
    Eviction current = eviction;
    if (current != null) {
      int evicted = 0;
      for (Node victim; (victim = current.lockVictim()) != null; ) {
        evicted += victim.takeEntry() == null ? 0 : 1;
        record(victim);
        locks.unlock(victim);
      }
      if (evicted > 0) {
        size.add(-evicted);
        statistics.add(Counter.EVICTIONS, evicted);
      }
      if (epoch != current.epoch()) {
        epoch = current.epoch();
      }
      if (overfull != current.isOverfull()) {
        overfull = current.isOverfull();
      }
      if (overfull) {
        alarm.ring();
      }
    }
    while (orphanCount > MAX_ORPHANS) {
      Node node = orphans.earliest();
      dropOrphan(node, node.state);
      record(node);
    }
  }

  private void dropOrphan(Node node, @Nullable Object state) {
    if (isOrphan(state) && node.replaceState(state, null)) {
      locks.retireIfEmpty(node);
      if (state instanceof Node.Held held && held.ended() != null) {
        // Waiters may run code of their own when they are told, which must not be under our lock.
        background.execute(() -> Node.leaseEnded(held));
      }
    }
  }

  static boolean isOrphan(@Nullable Object state) {
    return state instanceof Node.Held held
        && held.entry() == null
        && held.lease().holder() != Lease.Holder.LOAD;
  }

  private static long orphanedUntil(@Nullable Object state) {
    return isOrphan(state) ? requireNonNull(Node.leaseOf(state)).keptUntil() : Nanos.FOREVER;
  }
}
