package io.redcache.internal.pipeline;

import io.redcache.EntrySettings;
import io.redcache.internal.expiry.Attempt;
import io.redcache.internal.store.Lease;
import org.jspecify.annotations.Nullable;

/** What a loader found for one key, on its way into the store. */
public final class Loaded<K, V> {
  final K key;
  final Lease lease;
  final Attempt attempt;
  final @Nullable V value;
  final @Nullable Object packed;
  final @Nullable EntrySettings settings;
  boolean done;
  boolean outdated;

  /** The value is null if the loader found none. The lease says whether a new lifetime starts. */
  public Loaded(
      K key,
      Lease lease,
      Attempt attempt,
      @Nullable V value,
      @Nullable Object packed,
      @Nullable EntrySettings settings) {
    this.key = key;
    this.lease = lease;
    this.attempt = attempt;
    this.value = value;
    this.packed = packed;
    this.settings = settings;
  }

  /** Whether it was stored, or found to be beaten. Either way its lease is gone. */
  public boolean isDone() {
    return done;
  }

  /** Whether one of its tags may have been removed or expired while it was being loaded. */
  public boolean isOutdated() {
    return outdated;
  }
}
