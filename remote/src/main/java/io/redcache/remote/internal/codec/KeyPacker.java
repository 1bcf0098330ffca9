package io.redcache.remote.internal.codec;

import io.redcache.internal.store.Packer;
import io.redcache.remote.internal.format.Key;
import java.io.IOException;

/** Converts between one cache's keys and their bytes. */
public final class KeyPacker<K> implements Packer<K> {
  private final Conversion<K> conversion;

  KeyPacker(Conversion<K> conversion) {
    this.conversion = conversion;
  }

  @Override
  public Key pack(K key) {
    return new Key(conversion.encode(key));
  }

  /**
   * Refuses a key that cannot be decoded, which removeAll and other nodes' listeners would miss.
   */
  public Key packToWrite(K key) {
    Key packed = pack(key);
    var unused = conversion.readBack(key, packed.bytes());
    return packed;
  }

  @Override
  public K unpack(Object packed) {
    return conversion.decodeAgain(((Key) packed).bytes());
  }

  /** Decodes a key from the cluster. */
  public K read(Key key) throws IOException {
    return conversion.decode(key.bytes());
  }
}
