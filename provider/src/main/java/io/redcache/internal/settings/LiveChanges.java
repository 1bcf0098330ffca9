package io.redcache.internal.settings;

import io.redcache.RedCacheConfiguration;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import javax.cache.configuration.MutableConfiguration;
import javax.cache.expiry.CreatedExpiryPolicy;
import javax.cache.expiry.EternalExpiryPolicy;
import javax.cache.expiry.ModifiedExpiryPolicy;

/** The settings that can change while a cache runs, and how they override the cache's code. */
final class LiveChanges {
  static final Set<CacheKey> KEYS =
      Collections.unmodifiableSet(
          EnumSet.of(
              CacheKey.TTL,
              CacheKey.MODE,
              CacheKey.THRESHOLD,
              CacheKey.MAX_STALE,
              CacheKey.STALE_ON_ERROR,
              CacheKey.MAX_SIZE,
              CacheKey.MAX_BYTES));

  private static final Set<Class<?>> REPLACEABLE_POLICIES =
      Set.of(EternalExpiryPolicy.class, CreatedExpiryPolicy.class, ModifiedExpiryPolicy.class);

  private LiveChanges() {}

  /**
   * Checks each change on its own.
   *
   * @throws IllegalArgumentException naming the cache, the key and what is accepted
   */
  static Map<CacheKey, String> parse(String cacheName, Map<String, String> changes) {
    Map<CacheKey, String> parsed = new EnumMap<>(CacheKey.class);
    changes.forEach(
        (word, text) -> {
          try {
            CacheKey key =
                CacheKey.named(word).filter(KEYS::contains).orElseThrow(() -> notLive(word));
            key.check(cacheName, Objects.requireNonNullElse(text, ""));
            parsed.put(key, text);
          } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                "Cache '%s': cannot use %s; %s"
                    .formatted(cacheName, Keys.shorten(word + "=" + text), e.getMessage()),
                e);
          }
        });
    return parsed;
  }

  /** Returns a copy of what code chose, without its choices for these keys. */
  static <K, V> RedCacheConfiguration<K, V> without(
      Set<CacheKey> keys, String cacheName, RedCacheConfiguration<K, V> fromCode) {
    // A configuration cannot forget a setting, so this starts again from its standard part.
    var standard = new MutableConfiguration<>(fromCode);
    boolean keepsPolicy = Resolution.hasOwnExpiryPolicy(fromCode) && !keys.contains(CacheKey.TTL);
    if (Resolution.hasOwnExpiryPolicy(fromCode)
        && !keepsPolicy
        && !REPLACEABLE_POLICIES.contains(fromCode.getExpiryPolicyFactory().create().getClass())) {
      throw new IllegalArgumentException(
          "Cache '"
              + cacheName
              + "': ttl cannot replace its expiry policy while it runs; create it with setTimeToLive or setIdleTimeout instead");
    }
    var rest =
        new RedCacheConfiguration<>(standard)
            .setExpiryPolicyFactory(keepsPolicy ? fromCode.getExpiryPolicyFactory() : null);
    Arrays.stream(CacheKey.values())
        .filter(key -> !keys.contains(key))
        .forEach(key -> key.copyIfChosen(fromCode, rest));
    fromCode
        .getWeigher()
        .ifPresent(
            weigher -> rest.setMaximumWeight(fromCode.getMaximumWeight().orElseThrow(), weigher));
    fromCode.getRefreshExecutor().ifPresent(rest::setRefreshExecutor);
    fromCode.getEntryPolicy().ifPresent(rest::setEntryPolicy);
    fromCode.getTimeSource().ifPresent(rest::setTimeSource);
    fromCode.getRandomSource().ifPresent(rest::setRandomSource);
    return rest;
  }

  private static IllegalArgumentException notLive(String word) {
    String nearest =
        Keys.nearestSetting(Keys.shorten(String.valueOf(word)), new KnownKeys(List.of()));
    String hint = nearest.equals(word) ? "" : "did you mean " + nearest + "? ";
    return new IllegalArgumentException(
        hint
            + "only these can change while a cache runs: "
            + KEYS.stream().map(CacheKey::word).collect(Collectors.joining(", ")));
  }
}
