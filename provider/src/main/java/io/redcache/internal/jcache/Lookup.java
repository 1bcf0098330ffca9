package io.redcache.internal.jcache;

import io.redcache.EntrySettings;
import org.jspecify.annotations.Nullable;

/** A plain read by a framework. Its miss is tied to no thread, so any may answer it. */
public interface Lookup<V> {
  /** Null on a miss. */
  @Nullable V value();

  /**
   * Answers the miss. Under full protection the value is dropped if a write or removal has come
   * since, even after {@link #release}.
   *
   * @param settings null for the cache's
   */
  void put(V value, @Nullable EntrySettings settings);

  /** Gives the miss up, unless it is answered or given up already. */
  void release();

  /** Gives the miss up with a failure, and returns the old value if that may be served. */
  @Nullable V fail(Throwable failure);
}
