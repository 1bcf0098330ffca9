package io.redcache.internal.expiry;

import io.redcache.EntryPolicy;
import io.redcache.EntrySettings;
import io.redcache.RedCacheConfiguration;
import io.redcache.RefreshMode;
import io.redcache.internal.context.CacheContext;
import io.redcache.internal.context.Thrown;
import io.redcache.internal.settings.Implied;
import io.redcache.internal.statistics.Counter;
import io.redcache.internal.store.Condition;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Lifetime;
import io.redcache.internal.store.Tags;
import io.redcache.internal.store.Write;
import io.redcache.internal.time.Nanos;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns a write into an entry: how long it lives, when it may miss early, how long it is stale. */
public final class Lifetimes<K, V> {
  /** A prime, because round durations have hashes that are multiples of two. */
  private static final int SHARED_LIFETIMES = 61;

  private static final double LOAD_MARGIN = 1.5;
  private static final int WINDOW_STEPS = 20;

  private final CacheContext<K, V> context;
  private final Expiry<K> expiry;
  private final @Nullable EntryPolicy<? super K, ? super V> entryPolicy;
  private final RefreshMode mode;
  private final double threshold;
  private final boolean thresholdChosen;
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
    thresholdChosen = Implied.hasThreshold(configuration);
    maxStale = configuration.getMaxStale();
    staleOnError = Nanos.orZero(configuration.getStaleOnError());
    jitter = configuration.getLifetimeJitter();
    negativeLength = Nanos.orZero(configuration.getNegativeTimeToLive());
  }

  /** Whether an entry can be worked out again without user code seeing the write twice. */
  public boolean runsNoUserCode() {
    return expiry.isConstant() && entryPolicy == null;
  }

  /** Whether a write can be worked out without reading the entry that it replaces. */
  public boolean allowsGuessing() {
    return entryPolicy == null
        && mode != RefreshMode.ADAPTIVE
        && (expiry.treatsWritesAlike() || (expiry.keepsDeadlines() && jitter == 0));
  }

  /** A put that answers no miss, in a cache that {@link #allowsGuessing}. */
  public Write routinePut(Object packed, long now) {
    Lifetime lifetime = lifetime(shorten(expiry.forCreation()), 0, 0, null);
    return new Write(
        Condition.ROUTINE, new Entry(packed, now, lifetime, 0), expiry.keepsDeadlines(), now);
  }

  /** A stand-in for an entry that is guessed to be fresh. No write gives an entry these times. */
  public Entry anyFresh(Object packed, long now) {
    return new Entry(packed, now - 1, Lifetime.exactly(Nanos.FOREVER / 4), 0);
  }

  /** Whether a put with these settings gives the same entry whatever it replaces. */
  public boolean ignoresOldEntry(EntrySettings call) {
    return allowsGuessing() && (expiry.treatsWritesAlike() || call.getTimeToLive().isPresent());
  }

  /** The entry to store when a loader finds no value, if absences are cached. */
  public @Nullable Entry absence(long now, Supplier<@Nullable Tags> tags) {
    return negativeLength == 0
        ? null
        : Entry.of(null, now, share(Lifetime.exactly(negativeLength)), 0, tags.get());
  }

  /** The entry for a write that ends at {@code now}. Its lifetime may be zero. */
  public Entry entry(NewValue value, long now) {
    Entry live = value.live();
    Attempt attempt = value.attempt();
    Entry previous = live != null || attempt == null ? live : attempt.seen();
    long load = previous == null ? 0 : previous.loadNanos();
    if (attempt != null && now > attempt.at()) {
      load = now - attempt.at();
    }
    long length = length(value);
    if (length == Expiry.KEEP) {
      Entry kept = Objects.requireNonNull(live);
      return Entry.of(
          value.packed(), kept.start(), keep(kept.lifetime(), value, load), load, value.tags());
    }
    length = shorten(length);
    long scale =
        mode == RefreshMode.ADAPTIVE
            ? AdaptiveWindow.scale(previous, attempt, load, length, now)
            : 0;
    Lifetime lifetime = lifetime(length, scale, load, value.own());
    boolean wasSlow =
        (attempt != null && attempt.isLate(now))
            || (previous != null && previous.lifetime().widened());
    if (wasSlow && mayWiden(value.own())) {
      lifetime = share(widen(lifetime, load));
    }
    return Entry.of(value.packed(), now, lifetime, load, value.tags());
  }

  /** Asks the entry policy. Null stands for the cache's settings. */
  public @Nullable EntrySettings policyFor(K key, V value) {
    if (entryPolicy == null) {
      return null;
    }
    try {
      return Objects.requireNonNull(
          entryPolicy.settingsFor(key, value), "return EntrySettings.defaults() instead of null");
    } catch (Throwable e) {
      Thrown.keepInterrupt(e);
      context.warn("the entry policy failed, so the cache's settings apply", e);
      return null;
    }
  }

  /** A call's times over the policy's. The tags of the result mean nothing. */
  public static @Nullable EntrySettings merge(
      @Nullable EntrySettings call, @Nullable EntrySettings policy) {
    if (call == null || policy == null) {
      return call == null ? policy : call;
    }
    EntrySettings merged = call.getTimeToLive().map(policy::withTimeToLive).orElse(policy);
    merged = call.getMaxStale().map(merged::withMaxStale).orElse(merged);
    OptionalDouble own = call.getDropThreshold();
    return own.isPresent() ? merged.withDropThreshold(own.getAsDouble()) : merged;
  }

  private long length(NewValue value) {
    EntrySettings own = value.own();
    if (own != null && own.getTimeToLive().isPresent()) {
      return Nanos.of(own.getTimeToLive().get());
    }
    boolean begins = value.live() == null || value.effect() == NewValue.Effect.RENEW;
    return begins ? expiry.forCreation() : expiry.forUpdate();
  }

  /** The lifetime after an update that leaves the deadline. The new value may change the rest. */
  private Lifetime keep(Lifetime old, NewValue value, long load) {
    Lifetime next =
        entryPolicy == null && value.own() == null
            ? old
            : lifetime(old.length(), old.scale(), load, value.own());
    return value.effect() == NewValue.Effect.UPDATE_BEFORE_RENEWAL
        ? share(next.withMissedEarly())
        : next;
  }

  private boolean mayWiden(@Nullable EntrySettings own) {
    return mode == RefreshMode.RED
        && !thresholdChosen
        && (own == null || own.getDropThreshold().isEmpty());
  }

  /** Makes room for a load and half as much again, in steps, so that entries share the result. */
  private static Lifetime widen(Lifetime usual, long load) {
    double steps = Math.ceil(LOAD_MARGIN * load / usual.length() * WINDOW_STEPS);
    long window = Nanos.times(usual.length(), Math.min(steps, WINDOW_STEPS - 2) / WINDOW_STEPS);
    return usual.window() == 0 || window <= usual.window()
        ? usual
        : new Lifetime(usual.length(), window, usual.stale(), usual.reserve(), 0, false, true);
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
