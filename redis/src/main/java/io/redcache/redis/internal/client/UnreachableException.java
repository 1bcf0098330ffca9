package io.redcache.redis.internal.client;

/** The server did not answer, or cannot serve anybody for now. */
public final class UnreachableException extends CacheException {
  private static final long serialVersionUID = 1L;

  public UnreachableException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
