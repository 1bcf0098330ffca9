package io.redcache.internal.store;

import javax.cache.CacheException;

/** A value is past a store's size limit. A write fails, but a load still goes to its callers. */
public final class TooLargeException extends CacheException {
  private static final long serialVersionUID = 1L;

  public TooLargeException(String message) {
    super(message);
  }
}
