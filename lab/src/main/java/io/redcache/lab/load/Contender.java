package io.redcache.lab.load;

import io.redcache.RedCacheConfiguration;
import io.redcache.RefreshMode;
import io.redcache.lab.cache.Providers;
import javax.cache.Cache;
import javax.cache.configuration.CompleteConfiguration;

/** A cache that faces the stampede: Caffeine's, or RedCache's in the mode of the same name. */
public enum Contender {
  CAFFEINE,
  OFF,
  CLASSIC_RED,
  RED,
  BUSY_LOCK,
  ADAPTIVE;

  /** {@return whether it elects one refresher} */
  public boolean elects() {
    return this == RED || this == BUSY_LOCK || this == ADAPTIVE;
  }

  /** {@return its name in tables and charts} */
  public String label() {
    return this == CAFFEINE ? "Caffeine JCache" : "RedCache " + name();
  }

  <K, V> Cache<K, V> create(CompleteConfiguration<K, V> standard) {
    return this == CAFFEINE
        ? Providers.create(Providers.caffeine(), standard)
        : Providers.create(
            Providers.redCache(),
            new RedCacheConfiguration<>(standard).setRefreshMode(RefreshMode.valueOf(name())));
  }
}
