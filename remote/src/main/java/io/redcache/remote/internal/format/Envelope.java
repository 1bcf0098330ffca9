package io.redcache.remote.internal.format;

import io.redcache.internal.store.Lifetime;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * An entry as the cluster keeps it. The manual's clustering page gives the layout.
 *
 * @param token tells this write from every other, and is never {@link #ABSENT}
 * @param writer the store that wrote it
 * @param writtenAt the instant of the write
 * @param start when the lifetime began
 * @param payload the codec's bytes, or null for a cached absence
 */
@SuppressWarnings("ArrayRecordComponent") // Envelopes are compared by token.
public record Envelope(
    long token,
    long writer,
    long writtenAt,
    long start,
    Lifetime lifetime,
    long loadNanos,
    byte @Nullable [] payload) {

  /** Stands for the token of a key that has no entry. */
  public static final long ABSENT = 0;

  private static final short MAGIC = 0x5243; // "RC"
  private static final byte VERSION = 1;
  private static final int HEADER_BYTES = 88;
  private static final int HAS_VALUE = 1;
  private static final int MISSED_EARLY = 2;

  public byte[] encode() {
    byte[] body = payload == null ? new byte[0] : payload;
    int flags = (payload == null ? 0 : HAS_VALUE) | (lifetime.missedEarly() ? MISSED_EARLY : 0);
    return ByteBuffer.allocate(HEADER_BYTES + body.length)
        .putShort(MAGIC)
        .put(VERSION)
        .put((byte) flags)
        .putLong(token)
        .putLong(writer)
        .putLong(writtenAt)
        .putLong(start)
        .putLong(lifetime.length())
        .putLong(lifetime.window())
        .putLong(lifetime.stale())
        .putLong(lifetime.reserve())
        .putLong(lifetime.scale())
        .putLong(loadNanos)
        .putInt(body.length)
        .put(body)
        .array();
  }

  /**
   * Reads an envelope. Unknown flags, and bytes after the payload, are left for later releases.
   *
   * @throws IOException saying why these bytes are not an envelope that this release reads
   */
  public static Envelope decode(byte[] bytes) throws IOException {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    require(bytes.length > Short.BYTES && in.getShort() == MAGIC, "RedCache did not write it");
    byte version = in.get();
    if (version != VERSION) {
      throw new IOException("its envelope has version " + version + ", and this release reads 1");
    }
    require(bytes.length >= HEADER_BYTES, "its header is cut short");
    byte flags = in.get();
    long token = in.getLong();
    require(token != ABSENT, "it has no write token");
    long writer = in.getLong();
    long writtenAt = in.getLong();
    long start = in.getLong();
    Lifetime lifetime =
        new Lifetime(span(in), span(in), span(in), span(in), span(in), (flags & MISSED_EARLY) != 0);
    require(lifetime.window() <= lifetime.length(), "its window is longer than its lifetime");
    long loadNanos = span(in);
    int length = in.getInt();
    require(length >= 0 && length <= in.remaining(), "its payload is cut short");
    byte[] body = new byte[length];
    in.get(body);
    return new Envelope(
        token,
        writer,
        writtenAt,
        start,
        lifetime,
        loadNanos,
        (flags & HAS_VALUE) == 0 ? null : body);
  }

  private static long span(ByteBuffer in) throws IOException {
    long span = in.getLong();
    require(span >= 0, "it has a negative span of time");
    return span;
  }

  private static void require(boolean holds, String otherwise) throws IOException {
    if (!holds) {
      throw new IOException(otherwise);
    }
  }
}
