package io.redcache.remote.internal.json;

/** Why a value is neither written nor read. The message names classes and never quotes a value. */
final class JsonRefusal extends RuntimeException {
  private static final long serialVersionUID = 1L;

  JsonRefusal(String message) {
    super(message);
  }
}
