package io.redcache.internal.settings;

import io.redcache.OutageMode;
import io.redcache.Protection;
import io.redcache.RedCacheConfiguration;
import io.redcache.RefreshMode;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * The provider's settings of one cache. Each has its type, its default, its meaning, and the setter
 * and getter that it stands for. A default of {@code none} is a bound that {@code none} can lift
 * again, and an empty one is explained by the meaning.
 */
@SuppressWarnings("ImmutableEnumChecker") // The functions hold no state.
public enum CacheKey {
  PROTECTION(
      ValueType.choice(Protection.class),
      "standard",
      "`full` also protects cold, evicted and slow keys under get-then-put, and carries on in an outage.",
      RedCacheConfiguration::setProtection,
      c -> Optional.of(c.getProtection())),
  TTL(
      ValueType.DURATION,
      "none",
      "Lifetime of an entry, restarted by each write. Without one, entries are never refreshed. Zero stores nothing.",
      RedCacheConfiguration::setTimeToLive,
      RedCacheConfiguration::getTimeToLive),
  IDLE_TIMEOUT(
      ValueType.POSITIVE_DURATION,
      "none",
      "Ends an entry that has not been read or written for this long. It never misses early.",
      RedCacheConfiguration::setIdleTimeout,
      RedCacheConfiguration::getIdleTimeout),
  MODE(
      ValueType.choice(RefreshMode.class),
      "red",
      "How the caller that refreshes an entry is chosen.",
      RedCacheConfiguration::setRefreshMode,
      c -> Optional.of(c.getRefreshMode())),
  THRESHOLD(
      ValueType.SHARE,
      "75%",
      "Share of the lifetime after which early misses begin. At 100% there are none.",
      RedCacheConfiguration::setDropThreshold,
      c -> Optional.of(c.getDropThreshold())),
  MAX_STALE(
      ValueType.DURATION,
      "",
      "How long past expiry a value is served while it is being refreshed. Unset, it is one lifetime in `busy-lock`, and otherwise zero.",
      RedCacheConfiguration::setMaxStale,
      RedCacheConfiguration::getMaxStale),
  LEASE_TIMEOUT(
      ValueType.POSITIVE_DURATION,
      "",
      "How long a refresher has to write before another is elected. Unset, it follows the lifetime and the last load.",
      RedCacheConfiguration::setLeaseTimeout,
      RedCacheConfiguration::getLeaseTimeout),
  MAX_SIZE(
      ValueType.LONG_COUNT,
      "none",
      "Number of entries kept.",
      RedCacheConfiguration::setMaximumSize,
      c -> c.getMaximumSize().stream().boxed().findAny()),
  MAX_BYTES(
      ValueType.BYTES,
      "none",
      "Bytes kept, where sizes are known: by value, or for strings and byte arrays.",
      RedCacheConfiguration::setMaximumBytes,
      c -> c.getMaximumBytes().stream().boxed().findAny()),
  STALE_ON_ERROR(
      ValueType.DURATION,
      "0s",
      "How long past expiry the last value is served while loads fail.",
      RedCacheConfiguration::setStaleOnError,
      RedCacheConfiguration::getStaleOnError),
  BACKGROUND_REFRESH(
      ValueType.FLAG,
      "false",
      "Whether refreshes run on a pool thread, without the caller's thread-local state.",
      RedCacheConfiguration::setBackgroundRefresh,
      c -> Optional.of(c.isBackgroundRefresh())),
  SOFT_TIMEOUT(
      ValueType.POSITIVE_DURATION,
      "none",
      "How long a caller waits for a load before it takes the old value.",
      RedCacheConfiguration::setSoftTimeout,
      RedCacheConfiguration::getSoftTimeout),
  HARD_TIMEOUT(
      ValueType.POSITIVE_DURATION,
      "none",
      "How long a load may take before it is failed.",
      RedCacheConfiguration::setHardTimeout,
      RedCacheConfiguration::getHardTimeout),
  COLD_KEY_WAIT(
      ValueType.DURATION,
      "",
      "How long a read of a key with no value waits for another caller's put. Unset, it waits only under full protection.",
      RedCacheConfiguration::setColdKeyWait,
      RedCacheConfiguration::getColdKeyWait),
  LIFETIME_JITTER(
      ValueType.SHARE,
      "0%",
      "Largest share by which a lifetime is shortened at random.",
      RedCacheConfiguration::setLifetimeJitter,
      c -> Optional.of(c.getLifetimeJitter())),
  MAX_CONCURRENT_REFRESHES(
      ValueType.COUNT,
      "none",
      "Number of keys that this JVM refreshes at once while they have a value to serve.",
      RedCacheConfiguration::setMaxConcurrentRefreshes,
      c -> c.getMaxConcurrentRefreshes().stream().boxed().findAny()),
  MAX_CONCURRENT_LOADS(
      ValueType.COUNT,
      "none",
      "Number of loads that this JVM runs at once, cold ones included.",
      RedCacheConfiguration::setMaxConcurrentLoads,
      c -> c.getMaxConcurrentLoads().stream().boxed().findAny()),
  NEGATIVE_TTL(
      ValueType.DURATION,
      "0s",
      "How long to remember that a loader returned null.",
      RedCacheConfiguration::setNegativeTimeToLive,
      RedCacheConfiguration::getNegativeTimeToLive),
  ON_OUTAGE(
      ValueType.choice(OutageMode.class),
      "",
      "What calls do while a shared store is down. Unset, they fail, or load under full protection.",
      RedCacheConfiguration::setOnOutage,
      RedCacheConfiguration::getOnOutage),
  STATISTICS(
      ValueType.FLAG,
      "",
      "Whether hits, misses and loads are counted. Off, except in the starter with Micrometer.",
      RedCacheConfiguration::setStatisticsEnabled,
      c -> Optional.of(c.isStatisticsEnabled())),
  STORE_BY_VALUE(
      ValueType.FLAG,
      "",
      "Whether keys and values are copied. On, except in the starter with the local store.",
      RedCacheConfiguration::setStoreByValue,
      c -> Optional.of(c.isStoreByValue()));

  private static final String NONE = "none";

  /** Differs from the default in each setting whose getter cannot say that it is unset. */
  private static final RedCacheConfiguration<Object, Object> UNUSUAL =
      new RedCacheConfiguration<>()
          .setProtection(Protection.FULL)
          .setRefreshMode(RefreshMode.OFF)
          .setDropThreshold(0)
          .setBackgroundRefresh(true)
          .setLifetimeJitter(1)
          .setStatisticsEnabled(true)
          .setStoreByValue(false)
          .readOnlyCopy();

  private final Key<?> key;
  private final BiConsumer<RedCacheConfiguration<?, ?>, String> writer;
  private final Function<RedCacheConfiguration<?, ?>, Optional<String>> reader;
  private final BiConsumer<RedCacheConfiguration<?, ?>, RedCacheConfiguration<?, ?>> copier;

  <T> CacheKey(
      ValueType<T> type,
      String defaultText,
      String meaning,
      BiConsumer<RedCacheConfiguration<?, ?>, T> setter,
      Function<RedCacheConfiguration<?, ?>, Optional<T>> getter) {
    Key<T> plain = Key.of(Values.word(this), type, meaning);
    key = defaultText.isEmpty() ? plain : plain.withDefault(defaultText);
    writer = (configuration, text) -> setter.accept(configuration, type.parser().apply(text));
    reader = configuration -> getter.apply(configuration).map(type.printer());
    copier = (from, to) -> getter.apply(from).ifPresent(value -> setter.accept(to, value));
  }

  /** {@return the setting as it is written, such as {@code max-stale}} */
  public String word() {
    return key.name();
  }

  Key<?> key() {
    return key;
  }

  static Optional<CacheKey> named(String word) {
    return Arrays.stream(values()).filter(key -> key.word().equals(word)).findFirst();
  }

  /**
   * Checks a value for one cache, or for the defaults if the name is empty.
   *
   * @throws IllegalArgumentException saying what is accepted
   */
  void check(String cacheName, String text) {
    RedCacheConfiguration<?, ?> alone;
    try {
      alone = set(new RedCacheConfiguration<>(), text);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(e.getMessage() + (acceptsNone() ? ", or none" : ""), e);
    }
    if (TimestampsRegion.isNamed(cacheName) && !TimestampsRegion.accepts(this, alone)) {
      throw new IllegalArgumentException(TimestampsRegion.REASON + "; remove this key");
    }
  }

  private boolean acceptsNone() {
    return key.defaultText().equals(Optional.of(NONE));
  }

  /**
   * Returns a copy with this setting set. For {@code none} the copy is unchanged.
   *
   * @throws IllegalArgumentException saying what is accepted
   */
  <K, V> RedCacheConfiguration<K, V> set(RedCacheConfiguration<K, V> configuration, String text) {
    RedCacheConfiguration<K, V> copy = new RedCacheConfiguration<>(configuration);
    if (!isLiftedBy(text)) {
      writer.accept(copy, text);
    }
    return copy;
  }

  private boolean isLiftedBy(String text) {
    return acceptsNone() && Values.isNone(text);
  }

  void copyIfChosen(RedCacheConfiguration<?, ?> from, RedCacheConfiguration<?, ?> to) {
    if (chosenIn(from).isPresent()) {
      copier.accept(from, to);
    }
  }

  /** The value as it would be written, if it was set, even to its default. */
  Optional<String> chosenIn(RedCacheConfiguration<?, ?> configuration) {
    return reader
        .apply(configuration)
        .filter(
            value -> Optional.of(value).equals(reader.apply(configuration.withDefaults(UNUSUAL))));
  }

  /** The value that applies, unless it is unset and has no plain default. */
  Optional<String> valueIn(RedCacheConfiguration<?, ?> configuration) {
    return reader.apply(configuration).or(key::defaultText);
  }
}
