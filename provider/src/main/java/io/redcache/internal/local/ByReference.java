package io.redcache.internal.local;

import io.redcache.internal.store.Packer;

/** Stores the caller's own objects. */
final class ByReference<T> implements Packer<T> {
  @Override
  public Object pack(T object) {
    return object;
  }

  @Override
  @SuppressWarnings("unchecked") // It came from pack.
  public T unpack(Object packed) {
    return (T) packed;
  }
}
