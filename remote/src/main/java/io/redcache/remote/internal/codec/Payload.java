package io.redcache.remote.internal.codec;

import java.util.Arrays;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A packed value. A value is decoded when it is fetched, to learn whether it is readable, and the
 * payload keeps that copy for the first caller who asks.
 */
public final class Payload {
  private final byte[] bytes;
  private final @Nullable Object immutable;
  private final AtomicReference<@Nullable Object> spare = new AtomicReference<>();

  Payload(byte[] bytes, @Nullable Object decoded) {
    this.bytes = bytes;
    boolean shareable =
        decoded instanceof String
            || decoded instanceof Integer
            || decoded instanceof Long
            || decoded instanceof UUID;
    immutable = shareable ? decoded : null;
    spare.setPlain(decoded);
  }

  public byte[] bytes() {
    return bytes;
  }

  /** A decoded value that no other caller can change, if one is at hand. */
  @Nullable Object take() {
    return immutable != null || spare.get() == null ? immutable : spare.getAndSet(null);
  }

  /** Equal bytes are equal values. Unequal bytes prove nothing: equal values can differ in them. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Payload that && Arrays.equals(bytes, that.bytes);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(bytes);
  }
}
