package io.redcache.internal.context;

/** JCache's {@code unwrap}, for objects that wrap nothing. */
public final class Unwrap {
  private Unwrap() {}

  public static <T> T as(Class<T> type, Object object) {
    if (!type.isInstance(object)) {
      throw new IllegalArgumentException(
          "Cannot unwrap " + object.getClass().getName() + " to " + type.getName());
    }
    return type.cast(object);
  }
}
