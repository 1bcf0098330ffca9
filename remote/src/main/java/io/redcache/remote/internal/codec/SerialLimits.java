package io.redcache.remote.internal.codec;

import static io.redcache.remote.internal.settings.CodecKeys.CODEC_FILTER;
import static io.redcache.remote.internal.settings.CodecKeys.CODEC_MAX_DEPTH;

import java.io.ObjectInputFilter;
import org.jspecify.annotations.Nullable;

/** The filter of one stream: our limits, then the user's filter, then the JVM's. */
final class SerialLimits implements ObjectInputFilter {
  /** A hash table is allocated before its elements are read, with a few slots for each. */
  private static final int SLOTS_PER_BYTE = 8;

  private static final int SPARE_SLOTS = 1 << 16;

  private final int maxDepth;
  private final @Nullable ObjectInputFilter users;
  private final @Nullable ObjectInputFilter jvms;

  // Arrays are allocated at their claimed length, so a few bytes could otherwise claim gigabytes.
  private long primitivesLeft;
  private long slotsLeft;

  private @Nullable String refusal;

  SerialLimits(
      int streamBytes,
      int maxDepth,
      @Nullable ObjectInputFilter users,
      @Nullable ObjectInputFilter jvms) {
    this.maxDepth = maxDepth;
    this.users = users;
    this.jvms = jvms;
    primitivesLeft = streamBytes;
    slotsLeft = (long) streamBytes * SLOTS_PER_BYTE + SPARE_SLOTS;
  }

  /** Why the stream was refused, if it was. The JDK only says that it was. */
  @Nullable String refusal() {
    return refusal;
  }

  @Override
  public Status checkInput(FilterInfo info) {
    Class<?> type = info.serialClass();
    if (info.depth() > maxDepth) {
      return refuse(
          "it is nested more than " + maxDepth + " deep; raise " + CODEC_MAX_DEPTH.name());
    }
    if (type != null && type.isArray() && info.arrayLength() > 0) {
      if (type.getComponentType().isPrimitive()) {
        primitivesLeft -= info.arrayLength();
      } else {
        slotsLeft -= info.arrayLength();
      }
      if (primitivesLeft < 0 || slotsLeft < 0) {
        return refuse("it claims more array elements than its bytes can hold");
      }
    }
    String subject = type == null ? "its size" : type.getName();
    if (users != null && users.checkInput(info) == Status.REJECTED) {
      return refuse(CODEC_FILTER.name() + " rejects " + subject);
    }
    if (jvms != null && jvms.checkInput(info) == Status.REJECTED) {
      return refuse("the JVM's serial filter rejects " + subject);
    }
    return Status.UNDECIDED;
  }

  private Status refuse(String reason) {
    refusal = reason;
    return Status.REJECTED;
  }
}
