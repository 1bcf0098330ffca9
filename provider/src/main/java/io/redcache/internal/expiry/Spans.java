package io.redcache.internal.expiry;

import io.redcache.EntrySettings;
import io.redcache.RedCacheConfiguration;
import io.redcache.RefreshMode;
import io.redcache.internal.settings.Implied;
import io.redcache.internal.store.Lifetime;
import io.redcache.internal.time.Nanos;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Divides a length of time into an entry's spans, as the mode and the stale bounds say. A live
 * change replaces the whole object, so no entry gets half of one.
 */
final class Spans {
  /** A prime, because round durations have hashes that are multiples of two. */
  private static final int SHARED_LIFETIMES = 61;

  private static final double LOAD_MARGIN = 1.5;
  private static final int WINDOW_STEPS = 20;

  private record Usual(long length, Lifetime lifetime) {}

  private final RefreshMode mode;
  private final boolean exact;
  private final double threshold;
  private final boolean thresholdChosen;
  private final Optional<Duration> maxStale;
  private final long staleOnError;
  private final long idleTimeout;
  private final boolean jittered;

  /** Recent lifetimes, for entries to share. They are immutable, so races only lose sharing. */
  private final @Nullable Lifetime[] shared = new Lifetime[SHARED_LIFETIMES];

  /** The latest lifetime that followed from its length alone, as most do. */
  private Usual usual = new Usual(0, Lifetime.exactly(0));

  Spans(RedCacheConfiguration<?, ?> configuration, boolean extendsOnRead) {
    mode = configuration.getRefreshMode();
    exact = mode == RefreshMode.OFF || extendsOnRead;
    threshold = configuration.getDropThreshold();
    thresholdChosen = Implied.hasThreshold(configuration);
    maxStale = configuration.getMaxStale();
    staleOnError = Nanos.orZero(configuration.getStaleOnError());
    idleTimeout = Nanos.orZero(configuration.getIdleTimeout());
    jittered = configuration.getLifetimeJitter() != 0;
  }

  boolean isAdaptive() {
    return mode == RefreshMode.ADAPTIVE;
  }

  /**
   * The spans of an entry that may live this long.
   *
   * @param own the entry's settings, or null for the cache's
   */
  Lifetime of(long length, long scale, long load, @Nullable EntrySettings own) {
    if (own != null || scale != 0 || jittered) {
      return share(divide(length, scale, load, own == null ? EntrySettings.defaults() : own));
    }
    Usual latest = usual;
    if (latest.length() != length) {
      latest = new Usual(length, share(divide(length, 0, 0, EntrySettings.defaults())));
      usual = latest;
    }
    return latest.lifetime();
  }

  /**
   * Makes room for a load and half as much again, in steps, so that entries share the result. A
   * threshold that was set is kept.
   */
  Lifetime widen(Lifetime plain, long load, @Nullable EntrySettings own) {
    if (mode != RefreshMode.RED
        || thresholdChosen
        || (own != null && own.getDropThreshold().isPresent())) {
      return plain;
    }
    double steps = Math.ceil(LOAD_MARGIN * load / plain.length() * WINDOW_STEPS);
    long window = Nanos.times(plain.length(), Math.min(steps, WINDOW_STEPS - 2) / WINDOW_STEPS);
    return plain.window() == 0 || window <= plain.window()
        ? plain
        : share(
            new Lifetime(plain.length(), window, plain.stale(), plain.reserve(), 0, false, true));
  }

  Lifetime share(Lifetime lifetime) {
    int slot = Math.floorMod(lifetime.hashCode(), SHARED_LIFETIMES);
    Lifetime known = shared[slot];
    if (known != null && known.equals(lifetime)) {
      return known;
    }
    shared[slot] = lifetime;
    return lifetime;
  }

  private Lifetime divide(long length, long scale, long load, EntrySettings own) {
    if (idleTimeout > 0) {
      return Lifetime.capped(idleTimeout, length);
    }
    if (exact || length == 0 || length == Nanos.FOREVER) {
      return Lifetime.exactly(length);
    }
    long stale =
        own.getMaxStale()
            .or(() -> maxStale)
            .map(Nanos::of)
            .orElse(mode == RefreshMode.BUSY_LOCK ? length : 0);
    long reserve = own.getMaxStale().isPresent() ? 0 : Math.max(0, staleOnError - stale);
    return new Lifetime(length, window(length, scale, load, own), stale, reserve, scale, false);
  }

  private long window(long length, long scale, long load, EntrySettings own) {
    if (mode == RefreshMode.BUSY_LOCK) {
      return 0;
    }
    double from = own.getDropThreshold().orElse(scale == 0 ? threshold : 0);
    long widest = Math.min(length, Nanos.times(length, 1 - from));
    return scale == 0 ? widest : Math.min(widest, AdaptiveWindow.window(scale, load, length));
  }
}
