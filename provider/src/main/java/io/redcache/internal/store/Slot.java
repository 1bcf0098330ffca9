package io.redcache.internal.store;

import org.jspecify.annotations.Nullable;

/** One key, locked against other writers until the thread that locked it closes this. */
public interface Slot extends AutoCloseable {
  /** The key's entry, whatever its age. */
  @Nullable Entry entry();

  /**
   * Replaces the entry, or removes it if {@code next} is null, and ends the key's lease even if
   * there was no entry.
   *
   * @param now the instant of the write, by which other nodes judge whether the old entry was live
   */
  void write(@Nullable Entry next, long now);

  /**
   * As {@link #write}, for an entry with the times of the live one that it replaces. If a read has
   * extended those since the key was locked, the extension stands.
   */
  default void update(Entry next, long now) {
    write(next, now);
  }

  /** Removes the entry, which has usually expired. A load in flight keeps its lease. */
  void reclaim(long now);

  @Override
  void close();
}
