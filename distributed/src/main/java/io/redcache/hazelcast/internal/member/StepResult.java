package io.redcache.hazelcast.internal.member;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import io.redcache.internal.store.Written.Status;
import io.redcache.remote.internal.server.Reply;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * What a step says of one key. It travels as a byte array, which every node may deserialize.
 *
 * @param entry the entry that the step found, if the caller needs it
 * @param lease the text of a lease record
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record StepResult(Status status, byte @Nullable [] entry, @Nullable String lease) {
  private static final int NONE = -1;

  static byte[] of(Status status) {
    return new StepResult(status, null, null).encode();
  }

  public static StepResult decode(byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    Status status = Status.valueOf(requireNonNull(text(take(in))));
    return new StepResult(status, take(in), text(take(in)));
  }

  public Reply toReply() {
    return new Reply(status, entry);
  }

  byte[] encode() {
    byte[] name = status.name().getBytes(US_ASCII);
    byte[] text = lease == null ? null : lease.getBytes(US_ASCII);
    ByteBuffer out = ByteBuffer.allocate(size(name) + size(entry) + size(text));
    return put(put(put(out, name), entry), text).array();
  }

  private static int size(byte @Nullable [] part) {
    return Integer.BYTES + (part == null ? 0 : part.length);
  }

  private static ByteBuffer put(ByteBuffer out, byte @Nullable [] part) {
    return part == null ? out.putInt(NONE) : out.putInt(part.length).put(part);
  }

  private static byte @Nullable [] take(ByteBuffer in) {
    int length = in.getInt();
    if (length == NONE) {
      return null;
    }
    byte[] part = new byte[length];
    in.get(part);
    return part;
  }

  private static @Nullable String text(byte @Nullable [] part) {
    return part == null ? null : new String(part, US_ASCII);
  }
}
