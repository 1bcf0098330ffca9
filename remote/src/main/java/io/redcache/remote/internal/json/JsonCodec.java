package io.redcache.remote.internal.json;

import io.redcache.remote.Codec;
import io.redcache.remote.internal.json.Jackson.Document;
import java.io.IOException;
import java.util.List;
import java.util.Objects;

/** Keeps values as JSON that names their classes, so that an untyped cache gets them back. */
public final class JsonCodec implements Codec {
  private final Jackson jackson;

  JsonCodec(Jackson jackson) {
    this.jackson = jackson;
  }

  /**
   * Creates a codec on the newest Jackson that is there.
   *
   * @param packages whose classes may be instantiated, with those of their subpackages
   * @throws IllegalArgumentException if there is no Jackson
   */
  public static JsonCodec create(List<String> packages, ClassLoader classLoader) {
    TypedValues values = new TypedValues(new JsonTypes(packages, classLoader));
    if (isPresent("tools.jackson.databind.ObjectMapper")) {
      return new JsonCodec(new Jackson3(values));
    } else if (isPresent("com.fasterxml.jackson.databind.ObjectMapper")) {
      return new JsonCodec(new Jackson2(values));
    }
    throw new IllegalArgumentException("that needs jackson-databind 2 or 3 on the class path");
  }

  @Override
  public byte[] encode(Object object) throws IOException {
    try {
      return jackson.write(new Document(object));
    } catch (IOException | RuntimeException e) {
      throw discreet(e);
    }
  }

  @Override
  public Object decode(byte[] bytes, Class<?> type, ClassLoader classLoader) throws IOException {
    try {
      return Objects.requireNonNull(jackson.read(bytes).value());
    } catch (IOException | RuntimeException e) {
      throw discreet(e);
    }
  }

  /** Jackson's messages quote values, which must stay out of logs, unless a class is at fault. */
  private static IOException discreet(Exception failure) {
    for (Throwable e = failure; e != null; e = e.getCause()) {
      if (e instanceof JsonRefusal refusal) {
        return new IOException(refusal.getMessage());
      }
    }
    String kind = failure.getClass().getSimpleName();
    return kind.equals("InvalidDefinitionException")
        ? new IOException(String.valueOf(failure.getMessage()).lines().findFirst().orElse(kind))
        : new IOException("Jackson cannot map it (" + kind + ")");
  }

  private static boolean isPresent(String className) {
    try {
      Class.forName(className, false, JsonCodec.class.getClassLoader());
      return true;
    } catch (ClassNotFoundException e) {
      return false;
    }
  }
}
