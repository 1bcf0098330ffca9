package io.redcache.internal.expiry;

import io.redcache.EntryPolicy;
import io.redcache.EntrySettings;
import io.redcache.RedCacheConfiguration;
import io.redcache.RefreshMode;
import io.redcache.internal.context.CacheContext;
import io.redcache.internal.context.Thrown;
import io.redcache.internal.statistics.Counter;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Lifetime;
import io.redcache.internal.store.Overwriter;
import io.redcache.internal.time.Nanos;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns a write into an entry: how long it lives, when it may miss early, how long it is stale. */
public final class Lifetimes<K, V> implements Overwriter {
  /** A prime, because round durations have hashes that are multiples of two. */
  private static final int SHARED_LIFETIMES = 61;

  private final CacheContext<K, V> context;
  private final Expiry<K> expiry;
  private final @Nullable EntryPolicy<? super K, ? super V> entryPolicy;
  private final RefreshMode mode;
  private final double threshold;
  private final Optional<Duration> maxStale;
  private final long staleOnError;
  private final double jitter;
  private final long negativeLength;

  /** Recent lifetimes, for entries to share. They are immutable, so races only lose sharing. */
  private final @Nullable Lifetime[] shared = new Lifetime[SHARED_LIFETIMES];

  /** The latest lifetime that followed from its length alone, as most do. */
  private Lifetime usual = Lifetime.ETERNAL;

  public Lifetimes(CacheContext<K, V> context, Expiry<K> expiry) {
    RedCacheConfiguration<K, V> configuration = context.configuration();
    this.context = context;
    this.expiry = expiry;
    entryPolicy = configuration.getEntryPolicy().orElse(null);
    mode = configuration.getRefreshMode();
    threshold = configuration.getDropThreshold();
    maxStale = configuration.getMaxStale();
    staleOnError = Nanos.orZero(configuration.getStaleOnError());
    jitter = configuration.getLifetimeJitter();
    negativeLength = Nanos.orZero(configuration.getNegativeTimeToLive());
  }

  /** Whether a put gives the same deadline and window whatever entry it replaces. */
  public boolean ignoresOldEntry() {
    return expiry.treatsWritesAlike() && entryPolicy == null && mode != RefreshMode.ADAPTIVE;
  }

  /** The entry to store when a loader finds no value, if absences are cached. */
  public @Nullable Entry absence(long now) {
    return negativeLength == 0
        ? null
        : new Entry(null, now, share(Lifetime.exactly(negativeLength)), 0);
  }

  /** The entry for a write that ends at {@code now}. Its lifetime may be zero. */
  public Entry entry(Write<K, V> write, long now) {
    Entry live = write.live();
    Attempt attempt = write.attempt();
    Entry previous = live != null || attempt == null ? live : attempt.seen();
    long load = previous == null ? 0 : previous.loadNanos();
    if (attempt != null) {
      load = now > attempt.at() ? now - attempt.at() : load;
      context.statistics().add(Counter.LATE_REFRESHES, attempt.isLate(now) ? 1 : 0);
    }

    EntrySettings own = settingsFor(write);
    long length = length(write, own);
    if (length == Expiry.KEEP) {
      Entry kept = Objects.requireNonNull(live);
      return new Entry(write.packed(), kept.start(), keep(kept.lifetime(), write, own, load), load);
    }
    length = shorten(length);
    long scale =
        mode == RefreshMode.ADAPTIVE
            ? AdaptiveWindow.scale(previous, attempt, load, length, now)
            : 0;
    return new Entry(write.packed(), now, lifetime(length, scale, load, own), load);
  }

  /** The entry for a put that answers no miss, in a cache that {@link #ignoresOldEntry}. */
  @Override
  public Entry entryFor(@Nullable Entry old, Object packed, long now) {
    long load = old != null && old.isLive(now) ? old.loadNanos() : 0;
    return new Entry(packed, now, lifetime(shorten(expiry.forCreation()), 0, load, null), load);
  }

  @Override
  public boolean isRoutine(Entry made) {
    return jitter == 0 && made.loadNanos() == 0;
  }

  private long length(Write<K, V> write, @Nullable EntrySettings own) {
    if (own != null && own.getTimeToLive().isPresent()) {
      return Nanos.of(own.getTimeToLive().get());
    }
    boolean begins = write.live() == null || write.effect() == Write.Effect.RENEW;
    return begins ? expiry.forCreation() : expiry.forUpdate();
  }

  /** The lifetime after an update that leaves the deadline. The new value may change the rest. */
  private Lifetime keep(Lifetime old, Write<K, V> write, @Nullable EntrySettings own, long load) {
    Lifetime next = entryPolicy == null ? old : lifetime(old.length(), old.scale(), load, own);
    return write.effect() == Write.Effect.UPDATE_BEFORE_RENEWAL
        ? share(next.withMissedEarly())
        : next;
  }

  private long shorten(long length) {
    if (jitter == 0 || length == Nanos.FOREVER) {
      return length;
    }
    long cut = Math.min(length - 1, Nanos.times(length, jitter * context.draw()));
    if (cut <= 0) {
      return length;
    }
    context.statistics().count(Counter.JITTERED_LIFETIMES);
    return length - cut;
  }

  private Lifetime lifetime(long length, long scale, long load, @Nullable EntrySettings own) {
    if (own != null || scale != 0 || jitter != 0) {
      return share(divide(length, scale, load, own == null ? EntrySettings.defaults() : own));
    }
    Lifetime latest = usual;
    if (latest.length() != length) {
      latest = share(divide(length, 0, 0, EntrySettings.defaults()));
      usual = latest;
    }
    return latest;
  }

  private Lifetime divide(long length, long scale, long load, EntrySettings own) {
    if (mode == RefreshMode.OFF
        || length == 0
        || length == Nanos.FOREVER
        || expiry.alwaysExtendsOnRead()) {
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

  /** Null stands for the cache's settings. */
  private @Nullable EntrySettings settingsFor(Write<K, V> write) {
    if (entryPolicy == null) {
      return null;
    }
    try {
      return Objects.requireNonNull(
          entryPolicy.settingsFor(write.key(), write.value()),
          "return EntrySettings.defaults() instead of null");
    } catch (Throwable e) {
      Thrown.keepInterrupt(e);
      context.warn("the entry policy failed, so the cache's settings apply", e);
      return null;
    }
  }

  private Lifetime share(Lifetime lifetime) {
    int slot = Math.floorMod(lifetime.hashCode(), SHARED_LIFETIMES);
    Lifetime known = shared[slot];
    if (known != null && known.equals(lifetime)) {
      return known;
    }
    shared[slot] = lifetime;
    return lifetime;
  }
}
