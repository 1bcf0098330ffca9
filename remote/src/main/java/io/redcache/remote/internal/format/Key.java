package io.redcache.remote.internal.format;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An encoded key, which compares by its bytes as the cluster does. Nobody changes the array. */
public final class Key implements Comparable<Key> {
  private final byte[] bytes;
  private final int hash;

  public Key(byte[] bytes) {
    this.bytes = bytes;
    this.hash = Arrays.hashCode(bytes);
  }

  public byte[] bytes() {
    return bytes;
  }

  @Override
  public int compareTo(Key other) {
    return Arrays.compare(bytes, other.bytes);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Key that && Arrays.equals(bytes, that.bytes);
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
