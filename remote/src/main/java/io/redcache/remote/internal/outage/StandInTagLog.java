package io.redcache.remote.internal.outage;

import io.redcache.internal.store.TagLog;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * The tag log of one stand-in. It has an epoch of its own, so that no place in it is ever taken for
 * a place in the shared log.
 */
final class StandInTagLog implements TagLog {
  private final long epoch = ThreadLocalRandom.current().nextLong() | 1;
  private final Deque<Mark> marks = new ArrayDeque<>();
  private final OwedRemovals<?> owed;
  private long sequence;

  StandInTagLog(OwedRemovals<?> owed) {
    this.owed = owed;
  }

  @Override
  public synchronized Page read(@Nullable Position after) {
    long missed = after == null || after.epoch() != epoch ? sequence : sequence - after.sequence();
    return new Page(
        new Position(epoch, sequence),
        marks.stream().skip(Math.max(0, marks.size() - missed)).toList());
  }

  @Override
  public Page append(Mark mark, @Nullable Position after) {
    owed.addTag(mark.tag(), mark.removes());
    synchronized (this) {
      if (marks.size() == LENGTH) {
        marks.removeFirst();
      }
      marks.addLast(mark);
      sequence++;
      return read(after);
    }
  }
}
