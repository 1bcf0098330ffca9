package io.redcache.internal.settings;

import java.util.Optional;
import java.util.Properties;
import java.util.function.Function;
import javax.cache.CacheException;

/**
 * The one description of a setting. The parser, its errors, Spring's metadata and the manual all
 * follow from it.
 *
 * @param name the whole key for a manager's setting, and its last part for a cache's
 * @param description a sentence or two, which give the default if that is not a plain value
 * @param defaultText the default as it would be written, if it is a plain value
 * @param secret whether the value may hold a password, and so is never shown
 */
public record Key<T>(
    String name,
    ValueType<T> type,
    String description,
    Optional<String> defaultText,
    boolean secret) {

  public static <T> Key<T> of(String name, ValueType<T> type, String description) {
    return new Key<>(name, type, description, Optional.empty(), false);
  }

  public Key<T> withDefault(String text) {
    return new Key<>(name, type, description, Optional.of(text), secret);
  }

  public Key<T> asSecret() {
    return new Key<>(name, type, description, defaultText, true);
  }

  /**
   * Reads a manager's setting, if it is set.
   *
   * @throws CacheException naming the key and what is accepted
   */
  public Optional<T> find(Properties properties) {
    return read(name, properties, type.parser());
  }

  /** Reads a manager's setting that has a default. */
  public T get(Properties properties) {
    return find(properties).orElseGet(() -> type.parser().apply(defaultText.orElseThrow()));
  }

  /**
   * Reads a manager's setting with a parser that needs more than the text, such as a class loader.
   */
  public <R> Optional<R> parse(Properties properties, Function<String, R> parser) {
    return read(name, properties, parser);
  }

  /** Reads a cache's setting from its own key, or else from the defaults. */
  public Optional<T> findFor(String cacheName, Properties properties) {
    return read(Keys.CACHES + cacheName + "." + name, properties, type.parser())
        .or(() -> read(Keys.DEFAULTS + name, properties, type.parser()));
  }

  private <R> Optional<R> read(String key, Properties properties, Function<String, R> parser) {
    Object value = properties.get(key);
    if (value == null) {
      return Optional.empty();
    }
    String text = value.toString().strip();
    try {
      if (text.isEmpty()) {
        throw Values.expected("a value, or no such key");
      }
      return Optional.of(parser.apply(text));
    } catch (IllegalArgumentException e) {
      // A parser's cause may quote what it was given.
      throw secret
          ? new CacheException(key + " cannot be used; " + e.getMessage())
          : new CacheException(key + " is '" + text + "'; " + e.getMessage(), e);
    }
  }
}
