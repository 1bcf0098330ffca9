package io.redcache.internal.settings;

import io.redcache.RedCacheConfiguration;
import io.redcache.RefreshMode;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds pairs of settings of which one would silently cancel the other. */
public final class Contradictions {
  private Contradictions() {}

  /**
   * Refuses a configuration that cannot work as written.
   *
   * @throws IllegalArgumentException naming the cache, both settings and the remedy
   */
  public static void check(String cacheName, RedCacheConfiguration<?, ?> configuration) {
    Optional<String> found = find(configuration).or(() -> missingFactory(configuration));
    if (found.isPresent()) {
      throw new IllegalArgumentException("Cache '" + cacheName + "': " + found.get());
    }
  }

  /** {@return the first contradiction, as a sentence} */
  static Optional<String> find(RedCacheConfiguration<?, ?> configuration) {
    return refreshingWhileOff(configuration)
        .or(() -> inexactWhileIdle(configuration))
        .or(() -> severalLimits(configuration))
        .or(() -> thresholdWhileAdaptive(configuration))
        .or(() -> staleBoundsReversed(configuration))
        .or(() -> timeoutsReversed(configuration));
  }

  private static Optional<String> refreshingWhileOff(RedCacheConfiguration<?, ?> configuration) {
    return refreshSetting(configuration)
        .filter(unused -> configuration.getRefreshMode() == RefreshMode.OFF)
        .map(
            setting ->
                "refreshMode OFF never refreshes early or serves stale, so it contradicts %s. Choose another mode, or leave %s unset."
                    .formatted(setting, setting));
  }

  private static Optional<String> inexactWhileIdle(RedCacheConfiguration<?, ?> configuration) {
    return refreshSetting(configuration)
        .or(() -> nameIf(configuration.getLifetimeJitter() > 0, "lifetimeJitter"))
        .filter(unused -> configuration.getIdleTimeout().isPresent())
        .map(
            setting ->
                "an entry with an idleTimeout never ends early, is never stale and is never refreshed, so that contradicts %s. Leave one of them unset."
                    .formatted(setting));
  }

  /** The first setting that acts only on refreshes. */
  private static Optional<String> refreshSetting(RedCacheConfiguration<?, ?> configuration) {
    return nameIf(positive(configuration.getMaxStale()).isPresent(), "maxStale")
        .or(() -> nameIf(positive(configuration.getStaleOnError()).isPresent(), "staleOnError"))
        .or(() -> nameIf(configuration.isBackgroundRefresh(), "backgroundRefresh"))
        .or(() -> nameIf(configuration.getSoftTimeout().isPresent(), "softTimeout"))
        .or(
            () ->
                nameIf(
                    configuration.getMaxConcurrentRefreshes().isPresent(),
                    "maxConcurrentRefreshes"));
  }

  private static Optional<String> severalLimits(RedCacheConfiguration<?, ?> configuration) {
    List<String> limits =
        Stream.of(
                nameIf(configuration.getMaximumSize().isPresent(), "maximumSize"),
                nameIf(configuration.getMaximumBytes().isPresent(), "maximumBytes"),
                nameIf(configuration.getMaximumWeight().isPresent(), "maximumWeight"))
            .flatMap(Optional::stream)
            .toList();
    return limits.size() > 1
        ? Optional.of(
            "a cache has one size limit, but this has "
                + String.join(" and ", limits)
                + ". Keep one of them.")
        : Optional.empty();
  }

  private static Optional<String> thresholdWhileAdaptive(
      RedCacheConfiguration<?, ?> configuration) {
    return configuration.getRefreshMode() == RefreshMode.ADAPTIVE
            && Implied.hasThreshold(configuration)
        ? Optional.of(
            "refreshMode ADAPTIVE sizes its own window, so it contradicts dropThreshold."
                + " Choose RED, or leave dropThreshold unset.")
        : Optional.empty();
  }

  private static Optional<String> staleBoundsReversed(RedCacheConfiguration<?, ?> configuration) {
    Duration maxStale = configuration.getMaxStale().orElse(Duration.ZERO);
    return positive(configuration.getStaleOnError())
        .filter(onError -> onError.compareTo(maxStale) < 0)
        .map(
            onError ->
                "staleOnError (%s) is shorter than maxStale (%s), so it would never apply."
                        .formatted(onError, maxStale)
                    + " Both count from expiry: raise staleOnError or lower maxStale.");
  }

  private static Optional<String> timeoutsReversed(RedCacheConfiguration<?, ?> configuration) {
    Optional<Duration> hard = configuration.getHardTimeout();
    return configuration
        .getSoftTimeout()
        .filter(soft -> hard.isPresent() && soft.compareTo(hard.get()) >= 0)
        .map(
            soft ->
                "softTimeout (%s) must be shorter than hardTimeout (%s), or it would never apply."
                    .formatted(soft, hard.orElseThrow()));
  }

  private static Optional<String> missingFactory(RedCacheConfiguration<?, ?> configuration) {
    if (configuration.isReadThrough() && configuration.getCacheLoaderFactory() == null) {
      return Optional.of("readThrough needs a cacheLoaderFactory. Set one, or turn it off.");
    }
    if (configuration.isWriteThrough() && configuration.getCacheWriterFactory() == null) {
      return Optional.of("writeThrough needs a cacheWriterFactory. Set one, or turn it off.");
    }
    return Optional.empty();
  }

  private static Optional<Duration> positive(Optional<Duration> duration) {
    return duration.filter(value -> !value.isZero());
  }

  private static Optional<String> nameIf(boolean isSet, String setting) {
    return isSet ? Optional.of(setting) : Optional.empty();
  }
}
