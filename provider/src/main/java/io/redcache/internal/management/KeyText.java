package io.redcache.internal.management;

import io.redcache.KeyInspection;
import io.redcache.RedCache;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.cache.configuration.Configuration;

/** Finds the key that an operator typed. */
public final class KeyText {
  private static final List<Function<String, Object>> READINGS =
      List.of(text -> text, Long::valueOf, Integer::valueOf, UUID::fromString);

  private KeyText() {}

  /**
   * Inspects the first reading of the text that the cache knows, as a string, a long, an integer or
   * a UUID.
   *
   * @throws IllegalArgumentException if no reading fits the cache's key type
   */
  @SuppressWarnings("unchecked") // JCache asks for a raw class.
  public static <K, V> KeyInspection inspect(RedCache<K, V> cache, String text) {
    Configuration<K, V> configuration = cache.getConfiguration(Configuration.class);
    Class<K> type = configuration.getKeyType();
    List<KeyInspection> found =
        READINGS.stream()
            .flatMap(reading -> read(reading, text))
            .filter(type::isInstance)
            .map(type::cast)
            .map(cache::inspect)
            .toList();
    if (found.isEmpty()) {
      throw new IllegalArgumentException(
          "Cache '%s': this text is not a %s; use RedCache.inspect(key) from Java"
              .formatted(cache.getName(), type.getName()));
    }
    return found.stream()
        .filter(
            key ->
                key.phase() != KeyInspection.Phase.ABSENT
                    || key.lease() != KeyInspection.Lease.NONE)
        .findFirst()
        .orElse(found.get(0));
  }

  private static Stream<Object> read(Function<String, Object> reading, String text) {
    try {
      return Stream.of(reading.apply(text));
    } catch (IllegalArgumentException notOfThatType) {
      return Stream.empty();
    }
  }
}
