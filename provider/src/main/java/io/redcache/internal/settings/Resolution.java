package io.redcache.internal.settings;

import io.redcache.RedCacheConfiguration;
import java.time.Duration;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Fills in one cache's configuration, from the strongest choice to the weakest, and remembers where
 * each setting came from. The first choice for a setting closes it.
 */
final class Resolution<K, V> {
  private static final String CODE = "code";

  private final Set<CacheKey> open = EnumSet.allOf(CacheKey.class);
  private final Map<CacheKey, String> origins = new EnumMap<>(CacheKey.class);
  private RedCacheConfiguration<K, V> configuration;

  Resolution(String cacheName, RedCacheConfiguration<K, V> fromCode, List<Source> strongestFirst) {
    configuration = new RedCacheConfiguration<>(fromCode);
    open.stream()
        .filter(key -> key.chosenIn(fromCode).isPresent())
        .forEach(key -> origins.put(key, CODE));
    if (hasOwnExpiryPolicy(fromCode)) {
      origins.put(CacheKey.TTL, CODE);
      origins.put(CacheKey.IDLE_TIMEOUT, CODE);
    }
    open.removeAll(origins.keySet());
    strongestFirst.forEach(source -> take(source.settingsOf(cacheName)).forEach(this::choose));

    if (TimestampsRegion.isNamed(cacheName)) {
      TimestampsRegion.check(cacheName, configuration);
      open.removeIf(key -> !TimestampsRegion.takesDefault(key));
    }
    if (configuration.getIdleTimeout().isPresent()) {
      // A lifetime that was meant for any cache would end logins that are in use.
      open.remove(CacheKey.TTL);
    }
    strongestFirst.forEach(source -> fillIn(take(source.defaults())));
  }

  /** Whether code chose an expiry policy other than through a lifetime or an idle timeout. */
  static boolean hasOwnExpiryPolicy(RedCacheConfiguration<?, ?> fromCode) {
    var filled = fromCode.withDefaults(new RedCacheConfiguration<>().setTimeToLive(Duration.ZERO));
    return filled.getTimeToLive().isEmpty() && filled.getIdleTimeout().isEmpty();
  }

  RedCacheConfiguration<K, V> configuration() {
    return configuration;
  }

  Optional<String> originOf(CacheKey key) {
    return Optional.ofNullable(origins.get(key));
  }

  /** Applies one source's defaults, except those that contradict a stronger choice. */
  private void fillIn(Map<CacheKey, Choice> defaults) {
    RedCacheConfiguration<K, V> stronger = configuration;
    defaults.forEach(
        (key, choice) -> {
          if (Contradictions.find(key.set(stronger, choice.text())).isEmpty()) {
            choose(key, choice);
          }
        });
  }

  private void choose(CacheKey key, Choice choice) {
    configuration = key.set(configuration, choice.text());
    origins.put(key, choice.origin());
  }

  /** Keeps the choices whose setting is still open, and closes those settings. */
  private Map<CacheKey, Choice> take(Map<CacheKey, Choice> choices) {
    Map<CacheKey, Choice> taken = new TreeMap<>(choices);
    taken.keySet().retainAll(open);
    open.removeAll(taken.keySet());
    return taken;
  }
}
