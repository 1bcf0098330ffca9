package io.redcache.remote.internal.server;

import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/**
 * The server gave no answer: it is down, cut off or silent. A write may still have been applied. A
 * server that answers with a refusal, such as of a password or for lack of memory, causes a plain
 * {@link CacheException}.
 */
public final class StoreUnreachableException extends CacheException {
  private static final long serialVersionUID = 1L;

  public StoreUnreachableException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
