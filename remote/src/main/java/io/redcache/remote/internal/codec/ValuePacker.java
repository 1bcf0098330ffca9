package io.redcache.remote.internal.codec;

import io.redcache.internal.store.Packer;
import java.io.IOException;

/** Converts between one cache's values and their {@linkplain Payload payloads}. */
public final class ValuePacker<V> implements Packer<V> {
  private final Conversion<V> conversion;

  ValuePacker(Conversion<V> conversion) {
    this.conversion = conversion;
  }

  @Override
  public Payload pack(V value) {
    byte[] bytes = conversion.encode(value);
    // A value that the filter rejects would be stored, and then be a miss at every read.
    return new Payload(bytes, conversion.readBack(value, bytes));
  }

  @Override
  public V unpack(Object packed) {
    Payload payload = (Payload) packed;
    Object ready = payload.take();
    return ready == null ? conversion.decodeAgain(payload.bytes()) : conversion.type().cast(ready);
  }

  /** Checks that bytes from the cluster are a value of this cache. */
  public Payload read(byte[] bytes) throws IOException {
    return new Payload(bytes, conversion.decode(bytes));
  }
}
