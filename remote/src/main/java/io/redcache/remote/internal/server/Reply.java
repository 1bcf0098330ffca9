package io.redcache.remote.internal.server;

import io.redcache.internal.store.Written.Status;
import org.jspecify.annotations.Nullable;

/**
 * What became of a {@link Change} or a {@link Retiming}.
 *
 * @param found if it was refused, what the key holds
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Reply(Status status, byte @Nullable [] found) {
  public static final Reply LOCKED = new Reply(Status.LOCKED, null);

  public static Reply refused(byte @Nullable [] found) {
    return new Reply(Status.REFUSED, found);
  }

  public boolean wasMade() {
    return status != Status.REFUSED && status != Status.LOCKED;
  }
}
