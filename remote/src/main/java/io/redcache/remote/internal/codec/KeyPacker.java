package io.redcache.remote.internal.codec;

import io.redcache.internal.store.Packer;
import io.redcache.remote.internal.format.Key;
import java.io.IOException;
import java.util.Objects;

/** Converts between one cache's keys and their bytes. */
public final class KeyPacker<K> implements Packer<K> {
  private final Conversion<K> conversion;

  KeyPacker(Conversion<K> conversion) {
    this.conversion = conversion;
  }

  /** Refuses a key that its bytes do not identify, since they could be another key's. */
  @Override
  public Key pack(K key) {
    byte[] bytes = conversion.encode(key);
    if (conversion.isStream(bytes)) {
      try {
        requireIdentified(key, conversion.decode(bytes));
      } catch (IOException expected) {
        // No entry has this key, because packToWrite refuses it.
      }
    }
    return new Key(bytes);
  }

  /** Also refuses a key that cannot be decoded, which other nodes' listeners would miss. */
  public Key packToWrite(K key) {
    byte[] bytes = conversion.encode(key);
    K copy = conversion.readBack(key, bytes);
    if (copy != null) {
      requireIdentified(key, copy);
    }
    return new Key(bytes);
  }

  @Override
  public K unpack(Object packed) {
    return conversion.decodeAgain(((Key) packed).bytes());
  }

  /** Decodes a key from the cluster. */
  public K read(Key key) throws IOException {
    return conversion.decode(key.bytes());
  }

  /** A key that compares by identity, such as an array, is identified if all of it is written. */
  private void requireIdentified(K key, K copy) {
    if (!Objects.deepEquals(key, copy) && UnwrittenState.isPossibleIn(key)) {
      throw conversion.refusal(
          key,
          "as a key, its copy is not equal to it, so it could get another key's value. Give it"
              + " equals and hashCode that use only serialized fields, or set "
              + conversion.setting(),
          null);
    }
  }
}
