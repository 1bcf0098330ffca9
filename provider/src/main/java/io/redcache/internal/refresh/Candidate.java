package io.redcache.internal.refresh;

import io.redcache.internal.store.KeyState;
import io.redcache.internal.store.LeaseRequest;
import org.jspecify.annotations.Nullable;

/** A read that stands for election to one key's lease, perhaps in several rounds. */
public interface Candidate<K> {
  K key();

  /** What to ask for in the next round, or null once the candidate knows its part. */
  @Nullable LeaseRequest request();

  /** Hears how a round ended. */
  void decided(LeaseRequest request, KeyState state);

  /** Hears that a round failed, so that its pending request will never be decided. */
  default void withdraw() {}
}
