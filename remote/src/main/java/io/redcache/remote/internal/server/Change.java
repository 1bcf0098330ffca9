package io.redcache.remote.internal.server;

import io.redcache.internal.store.Condition;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Write;
import io.redcache.internal.store.Written;
import io.redcache.remote.internal.format.Envelope;
import io.redcache.remote.internal.format.LeaseRecord;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Write} in bytes. A server that cannot run {@link #accepts} and {@link #resultOver} must
 * agree with them, which takes only the envelope's header and payload.
 *
 * @param operand the token or the lease's id, for the conditions that name one
 * @param payload what {@code HOLDS} compares, or null if any value will do
 * @param next the new envelope, or null to delete
 * @param keepsLifetime whether a live entry hands on its times, and so its time to live
 * @param now the instant at which the entry that is there is judged, and of the change
 * @param keptUntil how long the server must keep {@code next}, on the store's clock
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Change(
    Requires requires,
    long operand,
    byte @Nullable [] payload,
    byte @Nullable [] next,
    boolean keepsLifetime,
    long now,
    long keptUntil) {

  /** The conditions. The first three are those of {@link Condition}. */
  public enum Requires {
    ROUTINE,
    ABSENT,
    HOLDS,
    /** The entry has this token, which may be {@link Envelope#ABSENT}. */
    TOKEN,
    /** The key's lease has this id. */
    LEASE,
    /** The key's lease has an id with the same upper half. */
    LINE
  }

  /** Whether this stores a load, on condition that its lease stands. */
  public boolean publishes() {
    return requires == Requires.LEASE || requires == Requires.LINE;
  }

  /** The same change, over the write with a token and keeping nothing of it. */
  public Change replacing(long token) {
    return new Change(Requires.TOKEN, token, null, next, false, now, keptUntil);
  }

  /** Whether a key meets the condition, given its lease that no write has ended. */
  public boolean accepts(byte @Nullable [] stored, @Nullable LeaseRecord lease) {
    return switch (requires) {
      case ROUTINE -> meets(Condition.ROUTINE, stored);
      case ABSENT -> meets(Condition.ABSENT, stored);
      case HOLDS ->
          meets(new Condition.Holds(payload == null ? null : ByteBuffer.wrap(payload)), stored);
      case TOKEN -> Envelope.tokenOf(stored) == operand;
      case LEASE -> lease != null && lease.lease().id() == operand;
      case LINE -> lease != null && lease.lease().line() == (int) (operand >>> Integer.SIZE);
    };
  }

  /** The envelope to store in place of {@code stored}, as {@link Write#resultOver} has it. */
  public byte @Nullable [] resultOver(byte @Nullable [] stored) {
    Envelope envelope = Envelope.orNull(next);
    if (envelope == null) {
      return null;
    }
    Entry asked = envelope.toEntry();
    Entry result =
        new Write(Condition.ROUTINE, asked, keepsLifetime, now).resultOver(entryOf(stored));
    return result == null || result.isSameWrite(asked)
        ? next
        : envelope.withTimesOf(result).encode();
  }

  /** Whether a key holds what this change stores, which shows that it was made. */
  public boolean isShownBy(byte @Nullable [] stored) {
    return next != null && Envelope.tokenOf(stored) == Envelope.tokenOf(next);
  }

  /** The reply for a change that is known to have been made, though its own reply was lost. */
  public Reply madeUnseen() {
    return new Reply(
        requires == Requires.HOLDS ? Written.Status.OVER_LIVE : Written.Status.OVER_NOTHING, null);
  }

  /** The reply once this has replaced {@code stored}. */
  public Reply madeOver(byte @Nullable [] stored) {
    return new Reply(Written.over(entryOf(stored), now).status(), null);
  }

  private boolean meets(Condition condition, byte @Nullable [] stored) {
    return new Write(condition, entryOf(next), keepsLifetime, now).accepts(entryOf(stored), null);
  }

  private static @Nullable Entry entryOf(byte @Nullable [] bytes) {
    Envelope envelope = Envelope.orNull(bytes);
    return envelope == null ? null : envelope.toEntry();
  }
}
