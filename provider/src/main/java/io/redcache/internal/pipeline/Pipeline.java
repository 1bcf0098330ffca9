package io.redcache.internal.pipeline;

import io.redcache.EntrySettings;
import io.redcache.internal.context.CacheContext;
import io.redcache.internal.event.Change;
import io.redcache.internal.event.Listeners;
import io.redcache.internal.expiry.Expiry;
import io.redcache.internal.expiry.Lifetimes;
import io.redcache.internal.expiry.NewValue;
import io.redcache.internal.expiry.NewValue.Effect;
import io.redcache.internal.pipeline.Edit.Action;
import io.redcache.internal.refresh.Elections;
import io.redcache.internal.refresh.Miss;
import io.redcache.internal.refresh.Misses;
import io.redcache.internal.statistics.Counter;
import io.redcache.internal.statistics.Statistics;
import io.redcache.internal.store.Condition;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Slot;
import io.redcache.internal.store.Store;
import io.redcache.internal.store.Write;
import io.redcache.internal.store.Written;
import io.redcache.internal.time.Nanos;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The one path by which an entry changes. The operation describes its {@link Edit}, the writer is
 * called, the lifetime is decided, the store changes, the statistics are counted, and the listeners
 * hear. A failure before the store changes leaves the cache as it was.
 *
 * <p>User code must run once and in order, so with a writer, a listener, a processor or a policy
 * all this happens under the key's lock. Otherwise it happens without: the edit becomes a {@link
 * Write} on a condition, and is worked out again if the store refuses that.
 */
public final class Pipeline<K, V> {
  /** A key that is contended this much is better served by the lock's queue. */
  private static final int TRIES_WITHOUT_LOCK = 3;

  private final CacheContext<K, V> context;
  private final Store<K, V> store;
  private final Statistics statistics;
  private final Expiry<K> expiry;
  private final Lifetimes<K, V> lifetimes;
  private final Elections<K> elections;
  private final Misses<K> misses;
  private final WriteThrough<K, V> writer;
  private final Listeners<K, V> listeners;

  public Pipeline(
      CacheContext<K, V> context,
      Expiry<K> expiry,
      Elections<K> elections,
      Misses<K> misses,
      WriteThrough<K, V> writer,
      Listeners<K, V> listeners) {
    this.context = context;
    this.expiry = expiry;
    this.elections = elections;
    this.misses = misses;
    this.writer = writer;
    this.listeners = listeners;
    store = context.store();
    statistics = context.statistics();
    lifetimes = new Lifetimes<>(context, expiry);
  }

  Lifetimes<K, V> lifetimes() {
    return lifetimes;
  }

  /** Whether a removal runs no user code. */
  boolean removesWithoutLock() {
    return !writer.isEnabled() && listeners.isEmpty();
  }

  /** Whether storing a load runs no user code. */
  boolean loadsWithoutLock() {
    return listeners.isEmpty() && lifetimes.runsNoUserCode();
  }

  boolean writesWithoutLock() {
    return !writer.isEnabled() && loadsWithoutLock();
  }

  Edit<K, V> begin(K key, @Nullable Entry entry) {
    return new Edit<>(context, key, entry, store.now());
  }

  /** Applies an operation under the key's lock. */
  <R extends @Nullable Object> R exclusively(
      Store<K, V> on, K key, Function<Edit<K, V>, R> operation) {
    try (Slot slot = on.lock(key)) {
      Edit<K, V> edit = begin(key, slot.entry());
      R result;
      try {
        result = operation.apply(edit);
      } finally {
        countLookUp(edit);
      }
      writer.write(edit);
      commit(slot, edit);
      return result;
    }
  }

  /** Applies an operation that has no effect but on its edit, with or without the lock. */
  <R extends @Nullable Object> R apply(Store<K, V> on, K key, Function<Edit<K, V>, R> operation) {
    return writesWithoutLock() && !on.prefersLocks()
        ? applyTo(on.peek(key), on, key, operation)
        : exclusively(on, key, operation);
  }

  /**
   * As {@link #apply}, in a cache that {@link #writesWithoutLock}, to an entry that was just read.
   */
  <R extends @Nullable Object> R applyTo(
      @Nullable Entry read, Store<K, V> on, K key, Function<Edit<K, V>, R> operation) {
    Entry entry = read;
    for (int tries = 0; tries < TRIES_WITHOUT_LOCK; tries++) {
      Edit<K, V> edit = begin(key, entry);
      R result = operation.apply(edit);
      if (edit.changesNothing()) {
        countLookUp(edit);
        read(edit);
        return result;
      }
      Write write = propose(edit, new Condition.Unchanged(entry));
      Written written = write == null ? Written.LOCKED : on.write(key, write);
      if (written.wasMade()) {
        made(edit, Written.over(entry, edit.now));
        return result;
      } else if (written.status() == Written.Status.LOCKED) {
        break;
      }
      entry = written.found();
    }
    return exclusively(on, key, operation);
  }

  /** The write for an edit, or null if it takes two changes of the store and so needs the lock. */
  @Nullable Write propose(Edit<K, V> edit, Condition condition) {
    Entry next = entryFor(edit, edit.now);
    return next != null && next.lifetime().length() == 0
        ? null
        : new Write(condition, next, keepsLifetime(edit, next), edit.now);
  }

  /** Follows a proposed write that the store made. */
  void made(Edit<K, V> edit, Written written) {
    countLookUp(edit);
    changed(edit, written, edit.now);
  }

  /** Follows a put or removal that needed no edit. */
  void madeBlindly(K key, Written written, Action action) {
    misses.written(key);
    count(action, written, action == Action.PUT);
  }

  /** Everything that follows the writer, under the key's lock. */
  void commit(Slot slot, Edit<K, V> edit) {
    if (edit.changesNothing()) {
      read(edit);
      return;
    }
    Entry before = slot.entry();
    if (edit.overtaken != null) {
      drop(slot, edit, edit.overtaken, before);
      return;
    }
    long now = edit.tookTime ? store.now() : edit.now;
    Entry after = entryFor(edit, now);
    boolean isOver =
        after != null
            && (edit.action == Action.EXPIRE
                ? after.keptUntil() <= now
                : after.lifetime().length() == 0);
    if (isOver && edit.action != Action.EXPIRE && (before == null || !before.isLive(edit.now))) {
      after = null;
      edit.result = null;
    }
    if (after != null && keepsLifetime(edit, after)) {
      slot.update(after, edit.now);
    } else {
      slot.write(after, edit.now);
    }
    // Written first and reclaimed then, so that other nodes hear of an expiry and not of a removal.
    Entry expired = isOver ? after : null;
    if (expired != null) {
      slot.reclaim(now);
      statistics.count(Counter.EXPIRATIONS);
    }
    changed(edit, Written.over(before, edit.now), now);
    if (!listeners.isEmpty()) {
      List<Change> changes = Change.between(before, after, edit.now);
      changes.addAll(Change.between(expired, null, now));
      listeners.fire(edit.key, changes);
    }
  }

  /**
   * Nobody knows whether an overtaken put or the entry is newer, so neither stays. The lease does,
   * or each dropped put would overtake the next.
   */
  private void drop(Slot slot, Edit<K, V> edit, Miss<K> miss, @Nullable Entry before) {
    statistics.count(Counter.DROPPED_PUTS);
    // The writer has stored this put, so any other value is now wrong.
    if (before != null && (writer.isEnabled() || !miss.yieldsTo(before, edit.now))) {
      slot.reclaim(edit.now);
      count(Action.PURGE, Written.over(before, edit.now), false);
      listeners.fire(edit.key, Change.between(before, null, edit.now));
    }
  }

  private void read(Edit<K, V> edit) {
    if (edit.action == Action.ACCESS && edit.live != null) {
      expiry.access(edit.key, edit.live, edit.now);
    }
  }

  private void changed(Edit<K, V> edit, Written written, long now) {
    misses.written(edit.key);
    if (edit.action == Action.SET) {
      misses.answeredOtherwise(edit.key);
    }
    if (edit.packed != null && edit.attempt != null && edit.attempt.isLate(now)) {
      statistics.count(Counter.LATE_REFRESHES);
    }
    if (edit.action != Action.EXPIRE) {
      count(edit.action, written, edit.result != null);
    }
  }

  private void countLookUp(Edit<K, V> edit) {
    if (edit.lookedUp) {
      statistics.count(edit.exists() ? Counter.HITS : Counter.MISSES);
    }
  }

  private void count(Action action, Written written, boolean stored) {
    if (statistics.isEnabled()) {
      boolean wasLive = written.status() == Written.Status.OVER_LIVE;
      statistics.add(Counter.EXPIRATIONS, written.status() == Written.Status.OVER_EXPIRED ? 1 : 0);
      statistics.add(Counter.PUTS, stored && action != Action.LOAD ? 1 : 0);
      statistics.add(Counter.REMOVALS, wasLive && action == Action.REMOVE ? 1 : 0);
    }
  }

  private static boolean keepsLifetime(Edit<?, ?> edit, @Nullable Entry next) {
    Entry live = edit.live;
    return next != null
        && live != null
        && next.refreshAt() != Nanos.FOREVER
        && next.start() == live.start()
        && next.lifetime().equals(live.lifetime());
  }

  private @Nullable Entry entryFor(Edit<K, V> edit, long now) {
    Object packed = edit.packed;
    Entry found = edit.found;
    if (packed != null) {
      EntrySettings policy = lifetimes.policyFor(edit.key, edit.newValue());
      edit.result =
          lifetimes.entry(
              new NewValue(
                  packed,
                  edit.live,
                  effect(edit),
                  edit.attempt,
                  Lifetimes.merge(edit.settings, policy),
                  edit.tags(policy)),
              now);
    } else if (edit.action == Action.LOAD) {
      edit.result = lifetimes.absence(now, () -> edit.tags(null));
    } else if (edit.action == Action.EXPIRE && found != null && found.value() != null) {
      edit.result = found.expiredAt(now);
    }
    return edit.result;
  }

  private Effect effect(Edit<K, V> edit) {
    Entry live = edit.live;
    if (live == null) {
      return Effect.UPDATE;
    }
    boolean missedEarly =
        edit.renews != null
            ? edit.renews || live.lifetime().missedEarly()
            : elections.hasMissedEarly(edit.key, live, edit.now);
    if (!missedEarly) {
      return Effect.UPDATE;
    }
    return edit.action == Action.SET ? Effect.UPDATE_BEFORE_RENEWAL : Effect.RENEW;
  }
}
