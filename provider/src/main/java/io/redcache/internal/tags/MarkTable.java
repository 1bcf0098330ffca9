package io.redcache.internal.tags;

import io.redcache.internal.store.TagLog.Mark;
import io.redcache.internal.store.TagLog.Position;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The latest marks of each tag in one epoch. One thread at a time writes, and any may read. */
final class MarkTable {
  static final int MAX_TAGS = 65_536;

  /** What the marks of some tags mean for an entry. Sequences are zero where there is no mark. */
  record Latest(long removal, long removedAt, long expiry, long expiredAt) {
    static final Latest NONE = new Latest(0, Long.MIN_VALUE, 0, Long.MIN_VALUE);
  }

  private final Map<String, Latest> byTag = new ConcurrentHashMap<>();
  private final Set<String> oldestFirst = new LinkedHashSet<>();
  private volatile Position end;

  /** Stands for the marks that were forgotten, as a removal of every tag. */
  private volatile Latest floor = Latest.NONE;

  MarkTable(long epoch) {
    end = new Position(epoch, 0);
  }

  Position end() {
    return end;
  }

  /** Read this after {@link #of}: the floor rises before a mark is dropped. */
  Latest floor() {
    return floor;
  }

  Latest of(String tag) {
    return byTag.getOrDefault(tag, Latest.NONE);
  }

  void add(Mark mark) {
    long sequence = end.sequence() + 1;
    Latest old = of(mark.tag());
    Latest next;
    if (mark.removes()) {
      next = new Latest(sequence, mark.at(), 0, Long.MIN_VALUE);
    } else if (old.expiry() == 0) {
      next = new Latest(old.removal(), old.removedAt(), sequence, mark.at());
    } else {
      // What the earlier expiry left stale must not become fresher, so it now counts as removed.
      next = new Latest(old.expiry(), old.expiredAt(), sequence, mark.at());
    }
    byTag.put(mark.tag(), next);
    oldestFirst.remove(mark.tag());
    oldestFirst.add(mark.tag());
    end = new Position(end.epoch(), sequence);
    if (oldestFirst.size() > MAX_TAGS) {
      forget(oldestFirst.iterator().next());
    }
  }

  /** Skips marks that this node never saw, of which none was made after {@code at}. */
  void skipTo(long sequence, long at) {
    raiseFloor(sequence, at);
    end = new Position(end.epoch(), sequence);
  }

  private void forget(String tag) {
    Latest old = of(tag);
    raiseFloor(Math.max(old.removal(), old.expiry()), Math.max(old.removedAt(), old.expiredAt()));
    byTag.remove(tag);
    oldestFirst.remove(tag);
  }

  private void raiseFloor(long sequence, long at) {
    Latest old = floor;
    floor =
        new Latest(
            Math.max(old.removal(), sequence), Math.max(old.removedAt(), at), 0, Long.MIN_VALUE);
  }
}
