package io.redcache.remote.internal.format;

import io.redcache.internal.store.Lease;
import io.redcache.internal.store.Lease.Holder;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A lease as a shared store keeps it. The manual's cluster reference gives the layout.
 *
 * @param basis the token of the entry that the lease was taken for, or {@link Envelope#ABSENT}
 * @param aliveUntil when a loading JVM counts as silent, always on the cluster's real clock
 */
public record LeaseRecord(Lease lease, long basis, long aliveUntil) {
  private static final short MAGIC = 0x524C; // "RL"
  private static final byte VERSION = 1;
  private static final int BYTES = 41;

  /** By their stored codes. */
  private static final List<Holder> HOLDERS = List.of(Holder.CALLER, Holder.LOAD, Holder.BACKOFF);

  /** The lease as another node takes it: a load whose JVM has fallen silent is only a caller. */
  public Lease leaseAt(long realNow) {
    return lease.holder() == Holder.LOAD && realNow > aliveUntil
        ? new Lease(lease.id(), Holder.CALLER, lease.until(), lease.renews(), lease.failures())
        : lease;
  }

  /** The map's value. It is text because members that keep objects compare arrays by identity. */
  public String toText() {
    return HexFormat.of().formatHex(encode());
  }

  public byte[] encode() {
    return ByteBuffer.allocate(BYTES)
        .putShort(MAGIC)
        .put(VERSION)
        .put((byte) HOLDERS.indexOf(lease.holder()))
        .put((byte) (lease.renews() ? 1 : 0))
        .putInt(lease.failures())
        .putLong(lease.id())
        .putLong(lease.until())
        .putLong(basis)
        .putLong(aliveUntil)
        .array();
  }

  /** Reads a record, or returns null for anything else, which the next election overwrites. */
  public static @Nullable LeaseRecord decode(@Nullable Object stored) {
    try {
      return stored instanceof String text ? fromBytes(HexFormat.of().parseHex(text)) : null;
    } catch (IllegalArgumentException e) {
      return null;
    }
  }

  public static @Nullable LeaseRecord fromBytes(byte[] bytes) {
    if (bytes.length < BYTES) {
      return null;
    }
    ByteBuffer in = ByteBuffer.wrap(bytes);
    if (in.getShort() != MAGIC || in.get() != VERSION) {
      return null;
    }
    int holder = in.get();
    boolean renews = (in.get() & 1) != 0;
    int failures = in.getInt();
    if (holder < 0 || holder >= HOLDERS.size() || failures < 0) {
      return null;
    }
    Lease lease = new Lease(in.getLong(), HOLDERS.get(holder), in.getLong(), renews, failures);
    return new LeaseRecord(lease, in.getLong(), in.getLong());
  }
}
