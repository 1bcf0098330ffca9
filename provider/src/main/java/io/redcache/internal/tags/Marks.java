package io.redcache.internal.tags;

import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Store;
import io.redcache.internal.store.TagLog;
import io.redcache.internal.store.TagLog.Mark;
import io.redcache.internal.store.TagLog.Page;
import io.redcache.internal.store.TagLog.Position;
import io.redcache.internal.store.Tags;
import io.redcache.internal.tags.MarkTable.Latest;
import io.redcache.internal.time.Nanos;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/** One cache's removals by tag as this node knows them, and what they mean for an entry. */
public final class Marks {
  /** A plain read trusts this node's copy of a shared log for this long. */
  private static final long TRUST = Nanos.SECOND;

  /** Housekeeping keeps the copy fresh for this long after its last use, so reads need not. */
  private static final long FOLLOW = 60 * Nanos.SECOND;

  /** How far the clocks of two nodes may differ. */
  private static final long CLOCK_ERROR = 50 * Nanos.MILLISECOND;

  /** The epoch of a node that has not read the shared log yet. No log has it. */
  private static final long UNREAD = 0;

  private final Store<?, ?> store;
  private final ReentrantLock lock = new ReentrantLock();
  private volatile MarkTable table = new MarkTable(UNREAD);
  private volatile long trustedUntil = Long.MIN_VALUE;
  private volatile long followedUntil = Long.MIN_VALUE;

  public Marks(Store<?, ?> store) {
    this.store = store;
  }

  /** How far this node has come, with no I/O. A load notes it as it begins. */
  public Position position() {
    return table.end();
  }

  /** Removes or expires every entry that has a tag. */
  public void mark(String tag, boolean removes) {
    long now = store.now();
    Mark mark = new Mark(tag, removes, now);
    TagLog log = store.tagLog();
    if (log == null) {
      locked(() -> table.add(mark));
    } else {
      replay(after -> log.append(mark, after));
    }
  }

  /** The tags for a value that is being written, and that owes nothing to earlier state. */
  public Tags stamp(List<String> names) {
    catchUp();
    return new Tags(names, position());
  }

  /**
   * The tags for a value that began to be made at a position and an instant. The position may have
   * been out of date even then, so a later mark counts only if its instant is later too.
   */
  public Tags stamp(List<String> names, Position known, long began) {
    catchUp();
    MarkTable marks = table;
    Position end = marks.end();
    if (known.epoch() != UNREAD && known.epoch() != end.epoch()) {
      return new Tags(names, known);
    }
    List<Latest> relevant = new ArrayList<>();
    names.forEach(name -> relevant.add(marks.of(name)));
    relevant.add(marks.floor());
    long since = end.sequence();
    long earliest = began - CLOCK_ERROR;
    for (Latest latest : relevant) {
      if (latest.removal() > known.sequence() && latest.removedAt() >= earliest) {
        since = Math.min(since, latest.removal() - 1);
      }
      if (latest.expiry() > known.sequence() && latest.expiredAt() >= earliest) {
        since = Math.min(since, latest.expiry() - 1);
      }
    }
    return new Tags(names, new Position(end.epoch(), since));
  }

  /** Whether a removal or expiry by tag has reached an entry. */
  public boolean reach(Entry entry) {
    return judge(entry) instanceof Marked;
  }

  /** Reads the shared log if tags are in use. Called at every tick. */
  public void follow() {
    if (followedUntil != Long.MIN_VALUE && store.now() < followedUntil) {
      try {
        catchUp();
      } catch (CacheException unreachable) {
        // The next read that needs the log reports the failure.
      }
    }
  }

  /** The one check of validity: the entry, or what its tags' marks have left of it. */
  Entry judge(Entry entry) {
    Tags tags = entry.tags();
    if (tags == null) {
      return entry;
    }
    Position since = tags.since();
    if (store.isShared()) {
      long now = store.now();
      if (now >= trustedUntil || !covers(position(), since)) {
        catchUp();
      }
      if (followedUntil < now + FOLLOW / 2) {
        followedUntil = now + FOLLOW;
      }
    }
    MarkTable marks = table;
    long expiredAt = Nanos.FOREVER;
    for (String name : tags.names()) {
      Latest latest = marks.of(name);
      if (latest.removal() > since.sequence()) {
        return Marked.removed(entry);
      } else if (latest.expiry() > since.sequence()) {
        expiredAt = Math.min(expiredAt, latest.expiredAt());
      }
    }
    if (!covers(marks.end(), since) || marks.floor().removal() > since.sequence()) {
      return Marked.removed(entry);
    }
    return expiredAt == Nanos.FOREVER
        ? entry
        : Marked.expired(entry, Math.min(expiredAt, store.now()));
  }

  /** Brings this node's copy of a shared log up to date. */
  void catchUp() {
    catchUp(store.tagLog());
  }

  /**
   * As {@link #catchUp()}, through a view of the log, which may fail where the cache's would not.
   */
  void catchUp(@Nullable TagLog log) {
    if (log != null) {
      replay(log::read);
    }
  }

  /** Fetches outside the lock, so that a silent store holds each caller for one timeout only. */
  private void replay(Function<@Nullable Position, Page> fetch) {
    long asked = store.now();
    Position from = position();
    Page page = fetch.apply(from.epoch() == UNREAD ? null : from);
    if (!apply(page, from, asked)) {
      catchUp();
    }
  }

  /** Returns false if another thread changed the epoch meanwhile, so that either may be older. */
  private boolean apply(Page page, Position from, long asked) {
    lock.lock();
    try {
      Position end = page.end();
      MarkTable marks = table;
      if (marks.end().epoch() != from.epoch() && marks.end().epoch() != end.epoch()) {
        return false;
      }
      // A log that has shrunk was rolled back by a failover, and its numbers will be used again.
      boolean shrunk = end.epoch() == from.epoch() && end.sequence() < from.sequence();
      if (marks.end().epoch() != end.epoch() || shrunk) {
        marks = new MarkTable(end.epoch());
      }
      List<Mark> all = page.marks();
      long before = end.sequence() - all.size();
      if (before > marks.end().sequence()) {
        marks.skipTo(before, all.isEmpty() ? asked : all.get(0).at());
      }
      int seen = (int) Math.min(all.size(), marks.end().sequence() - before);
      all.subList(seen, all.size()).forEach(marks::add);
      table = marks;
      trustedUntil = Math.max(trustedUntil, asked + TRUST);
      return true;
    } finally {
      lock.unlock();
    }
  }

  private void locked(Runnable change) {
    lock.lock();
    try {
      change.run();
    } finally {
      lock.unlock();
    }
  }

  private static boolean covers(Position end, Position since) {
    return end.epoch() == since.epoch() && end.sequence() >= since.sequence();
  }
}
