package io.redcache.remote.internal.store;

import io.redcache.internal.statistics.Counter;
import io.redcache.internal.statistics.Statistics;
import io.redcache.internal.store.Condition;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Lease;
import io.redcache.internal.store.Lease.Holder;
import io.redcache.internal.store.Write;
import io.redcache.internal.time.Nanos;
import io.redcache.remote.internal.codec.Payload;
import io.redcache.remote.internal.codec.ValuePacker;
import io.redcache.remote.internal.format.Envelope;
import io.redcache.remote.internal.server.Change;
import io.redcache.remote.internal.server.Change.Requires;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Puts one cache's entries into envelopes, and takes them out. What cannot be read is logged,
 * counted and taken as absent.
 */
final class Envelopes {
  private static final System.Logger LOG = System.getLogger("io.redcache");
  private static final long WARNING_PERIOD = 60 * Nanos.SECOND;

  private final String cacheName;
  private final ValuePacker<?> values;
  private final Statistics statistics;
  private final long writer = UUID.randomUUID().getLeastSignificantBits();

  /** Counts up from a random point, so that two nodes' tokens do not meet. */
  private final AtomicLong tokens = new AtomicLong(UUID.randomUUID().getLeastSignificantBits());

  private final AtomicLong lastWarning = new AtomicLong(System.nanoTime() - WARNING_PERIOD);

  Envelopes(String cacheName, ValuePacker<?> values, Statistics statistics) {
    this.cacheName = cacheName;
    this.values = values;
    this.statistics = statistics;
  }

  @Nullable StoredEntry open(byte @Nullable [] stored) {
    if (stored == null) {
      return null;
    }
    try {
      Envelope envelope = Envelope.decode(stored);
      byte[] payload = envelope.payload();
      return new StoredEntry(envelope, payload == null ? null : values.read(payload));
    } catch (IOException e) {
      reportUnreadable(e);
      return null;
    }
  }

  /**
   * Gives an entry the token of a new write.
   *
   * @param replaced if this has the very same value, the write only rewrites its envelope
   */
  @SuppressWarnings("ReferenceEquality")
  StoredEntry stamp(Entry entry, @Nullable Entry replaced, long now) {
    long token = tokens.incrementAndGet();
    if (token == Envelope.ABSENT) {
      return stamp(entry, replaced, now);
    }
    Payload value = (Payload) entry.value();
    Envelope.Unknown unknown =
        replaced instanceof StoredEntry old && value != null && old.value() == value
            ? old.envelope().unknown()
            : Envelope.Unknown.NONE;
    return new StoredEntry(
        new Envelope(
            token,
            writer,
            now,
            entry.start(),
            entry.lifetime(),
            entry.loadNanos(),
            value == null ? null : value.bytes(),
            entry.tags(),
            unknown),
        value);
  }

  /** A write as the server takes it. */
  Change changeFor(Write write) {
    Condition condition = write.condition();
    if (condition instanceof Condition.Unchanged unchanged) {
      return change(write, Requires.TOKEN, StoredEntry.tokenOf(unchanged.seen()), unchanged.seen());
    }
    if (condition instanceof Condition.Leased leased) {
      Lease lease = leased.lease();
      return change(
          write, lease.holder() == Holder.LOAD ? Requires.LEASE : Requires.LINE, lease.id(), null);
    }
    if (condition instanceof Condition.Holds) {
      return change(write, Requires.HOLDS, 0, null);
    }
    return change(
        write, condition instanceof Condition.Absent ? Requires.ABSENT : Requires.ROUTINE, 0, null);
  }

  /** The change that replaces the write with a token, or deletes it. */
  static Change replacing(long token, @Nullable StoredEntry next, long now) {
    return next == null
        ? new Change(Requires.TOKEN, token, null, null, false, now, now)
        : new Change(
            Requires.TOKEN, token, null, next.envelope().encode(), false, now, next.keptUntil());
  }

  boolean isWrittenHere(Envelope envelope) {
    return envelope.writer() == writer;
  }

  void reportUnreadable(IOException cause) {
    statistics.count(Counter.UNREADABLE_ENTRIES);
    long last = lastWarning.get();
    long now = System.nanoTime();
    if (now - last >= WARNING_PERIOD && lastWarning.compareAndSet(last, now)) {
      LOG.log(
          Level.WARNING,
          "Cache '"
              + cacheName
              + "' takes an unreadable entry as absent, until a put repairs it: "
              + cause.getMessage()
              + ". This is logged at most once a minute.");
    }
  }

  private Change change(Write write, Requires requires, long operand, @Nullable Entry seen) {
    Entry next = write.next();
    return new Change(
        requires,
        operand,
        write.condition() instanceof Condition.Holds holds
                && holds.packed() instanceof Payload expected
            ? expected.bytes()
            : null,
        next == null ? null : stamp(next, seen, write.now()).envelope().encode(),
        write.keepsLifetime(),
        write.now(),
        next == null ? write.now() : next.keptUntil());
  }
}
