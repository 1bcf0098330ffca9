package io.redcache.remote.internal.format;

import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Lifetime;
import io.redcache.internal.store.TagLog;
import io.redcache.internal.store.Tags;
import io.redcache.internal.time.Nanos;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An entry as a shared store keeps it. Numbers are big-endian.
 *
 * <pre>
 *  0 "RC"     4 token     28 start    52 stale     76 loadNanos
 *  2 version 12 writer    36 length   60 reserve   84 payload's length (4 bytes)
 *  3 flags   20 writtenAt 44 window   68 scale     88 payload, then tags, then the unknown
 * </pre>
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
    byte @Nullable [] payload,
    @Nullable Tags tags,
    Unknown unknown) {

  /** Stands for the token of a key that has no entry. */
  public static final long ABSENT = 0;

  public static final int HEADER_BYTES = 88;

  private static final short MAGIC = 0x5243; // "RC"
  private static final byte VERSION = 1;
  private static final int FLAGS_OFFSET = 3;
  private static final int TOKEN_OFFSET = 4;
  private static final int START_OFFSET = 28;
  private static final int HAS_VALUE = 1;
  private static final int MISSED_EARLY = 2;
  private static final int WIDENED = 4;
  private static final int HAS_TAGS = 8;
  private static final int KNOWN_FLAGS = HAS_VALUE | MISSED_EARLY | WIDENED | HAS_TAGS;
  private static final byte[] NO_BYTES = {};

  /** The flags and trailing bytes of a later release, which a rewrite keeps. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Unknown(int flags, byte[] bytes) {
    public static final Unknown NONE = new Unknown(0, new byte[0]);
  }

  /** An envelope with nothing after its payload. */
  public Envelope(
      long token,
      long writer,
      long writtenAt,
      long start,
      Lifetime lifetime,
      long loadNanos,
      byte @Nullable [] payload) {
    this(token, writer, writtenAt, start, lifetime, loadNanos, payload, null, Unknown.NONE);
  }

  /** The same write, with the times of an entry. */
  public Envelope withTimesOf(Entry timed) {
    return new Envelope(
        token,
        writer,
        writtenAt,
        timed.start(),
        timed.lifetime(),
        timed.loadNanos(),
        payload,
        tags,
        unknown);
  }

  public long expiresAt() {
    return Nanos.plus(start, lifetime.length());
  }

  public long keptUntil() {
    return toEntry().keptUntil();
  }

  /** A copy of a header, with the start and lifetime of an entry. */
  public static byte[] retimed(byte[] header, Entry timed) {
    ByteBuffer out = ByteBuffer.wrap(header.clone());
    int flags = (header[FLAGS_OFFSET] & ~(MISSED_EARLY | WIDENED)) | flagsOf(timed.lifetime());
    out.put(FLAGS_OFFSET, (byte) flags).position(START_OFFSET);
    return putTimes(out, timed.start(), timed.lifetime()).array();
  }

  /** The entry for code that has no codec. Its value equals another with the same bytes. */
  public Entry toEntry() {
    return Entry.of(
        payload == null ? null : ByteBuffer.wrap(payload), start, lifetime, loadNanos, tags);
  }

  public byte[] header() {
    return putHeader(ByteBuffer.allocate(HEADER_BYTES)).array();
  }

  public byte[] encode() {
    byte[] body = payload == null ? NO_BYTES : payload;
    byte[] tagBytes = tags == null ? NO_BYTES : encode(tags);
    int size = HEADER_BYTES + body.length + tagBytes.length + unknown.bytes().length;
    return putHeader(ByteBuffer.allocate(size))
        .put(body)
        .put(tagBytes)
        .put(unknown.bytes())
        .array();
  }

  /** The token in whatever has a whole header of this version, and otherwise {@link #ABSENT}. */
  public static long tokenOf(byte @Nullable [] bytes) {
    if (bytes == null || bytes.length < HEADER_BYTES) {
      return ABSENT;
    }
    ByteBuffer in = ByteBuffer.wrap(bytes);
    return in.getShort() == MAGIC && in.get() == VERSION ? in.getLong(TOKEN_OFFSET) : ABSENT;
  }

  /** As {@link #decode}, for those who leave it to a reader to report what is unreadable. */
  public static @Nullable Envelope orNull(byte @Nullable [] bytes) {
    try {
      return bytes == null ? null : decode(bytes);
    } catch (IOException e) {
      return null;
    }
  }

  /**
   * Reads an envelope.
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
    int flags = Byte.toUnsignedInt(in.get());
    long token = in.getLong();
    require(token != ABSENT, "it has no write token");
    long writer = in.getLong();
    long writtenAt = in.getLong();
    long start = in.getLong();
    Lifetime lifetime =
        new Lifetime(
            span(in),
            span(in),
            span(in),
            span(in),
            span(in),
            (flags & MISSED_EARLY) != 0,
            (flags & WIDENED) != 0);
    require(lifetime.window() <= lifetime.length(), "its window is longer than its lifetime");
    long loadNanos = span(in);
    int length = in.getInt();
    require(length >= 0 && length <= in.remaining(), "its payload is cut short");
    byte[] body = new byte[length];
    in.get(body);
    Tags tags = (flags & HAS_TAGS) == 0 ? null : decodeTags(in);
    Unknown unknown =
        (flags & ~KNOWN_FLAGS) == 0 && !in.hasRemaining()
            ? Unknown.NONE
            : new Unknown(
                flags & ~KNOWN_FLAGS, Arrays.copyOfRange(bytes, in.position(), bytes.length));
    return new Envelope(
        token,
        writer,
        writtenAt,
        start,
        lifetime,
        loadNanos,
        (flags & HAS_VALUE) == 0 ? null : body,
        tags,
        unknown);
  }

  private ByteBuffer putHeader(ByteBuffer out) {
    int flags =
        unknown.flags()
            | flagsOf(lifetime)
            | (payload == null ? 0 : HAS_VALUE)
            | (tags == null ? 0 : HAS_TAGS);
    out.putShort(MAGIC)
        .put(VERSION)
        .put((byte) flags)
        .putLong(token)
        .putLong(writer)
        .putLong(writtenAt);
    return putTimes(out, start, lifetime)
        .putLong(loadNanos)
        .putInt(payload == null ? 0 : payload.length);
  }

  private static int flagsOf(Lifetime lifetime) {
    return (lifetime.missedEarly() ? MISSED_EARLY : 0) | (lifetime.widened() ? WIDENED : 0);
  }

  private static ByteBuffer putTimes(ByteBuffer out, long start, Lifetime lifetime) {
    return out.putLong(start)
        .putLong(lifetime.length())
        .putLong(lifetime.window())
        .putLong(lifetime.stale())
        .putLong(lifetime.reserve())
        .putLong(lifetime.scale());
  }

  /** Names are kept as their chars, since UTF-8 would merge those with half a surrogate pair. */
  private static byte[] encode(Tags tags) {
    int names =
        tags.names().stream()
            .mapToInt(name -> Integer.BYTES + Character.BYTES * name.length())
            .sum();
    ByteBuffer out = ByteBuffer.allocate(2 * Long.BYTES + Integer.BYTES + names);
    out.putLong(tags.since().epoch()).putLong(tags.since().sequence()).putInt(tags.names().size());
    for (String name : tags.names()) {
      out.putInt(name.length());
      name.chars().forEach(each -> out.putChar((char) each));
    }
    return out.array();
  }

  private static Tags decodeTags(ByteBuffer in) throws IOException {
    try {
      TagLog.Position since = new TagLog.Position(in.getLong(), in.getLong());
      List<String> names = new ArrayList<>();
      for (int left = in.getInt(); left > 0; left--) {
        int length = in.getInt();
        require(
            length >= 0 && length <= in.remaining() / Character.BYTES, "its tags are cut short");
        names.add(in.asCharBuffer().limit(length).toString());
        in.position(in.position() + Character.BYTES * length);
      }
      return new Tags(List.copyOf(names), since);
    } catch (BufferUnderflowException e) {
      throw new IOException("its tags are cut short", e);
    }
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
