package io.redcache.internal.expiry;

import io.redcache.EntryPolicy;
import io.redcache.EntrySettings;
import io.redcache.RedCacheConfiguration;
import io.redcache.internal.context.CacheContext;
import io.redcache.internal.context.Thrown;
import io.redcache.internal.statistics.Counter;
import io.redcache.internal.store.Condition;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Lifetime;
import io.redcache.internal.store.Tags;
import io.redcache.internal.store.Write;
import io.redcache.internal.time.Nanos;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns a write into an entry: how long it lives, when it may miss early, how long it is stale. */
public final class Lifetimes<K, V> {
  private final CacheContext<K, V> context;
  private final Expiry<K> expiry;
  private final @Nullable EntryPolicy<? super K, ? super V> entryPolicy;
  private final double jitter;
  private final long negativeLength;
  private volatile Spans spans;

  public Lifetimes(CacheContext<K, V> context, Expiry<K> expiry) {
    RedCacheConfiguration<K, V> configuration = context.configuration();
    this.context = context;
    this.expiry = expiry;
    entryPolicy = configuration.getEntryPolicy().orElse(null);
    jitter = configuration.getLifetimeJitter();
    negativeLength = Nanos.orZero(configuration.getNegativeTimeToLive());
    spans = new Spans(configuration, expiry.alwaysExtendsOnRead());
    context.onReconfigure(
        () -> spans = new Spans(context.configuration(), expiry.alwaysExtendsOnRead()));
  }

  /** Whether an entry can be worked out again without user code seeing the write twice. */
  public boolean runsNoUserCode() {
    return expiry.isConstant() && entryPolicy == null;
  }

  /** Whether a write can be worked out without reading the entry that it replaces. */
  public boolean allowsGuessing() {
    return entryPolicy == null
        && !spans.isAdaptive()
        && (expiry.treatsWritesAlike() || (expiry.keepsDeadlines() && jitter == 0));
  }

  /** A put that answers no miss, in a cache that {@link #allowsGuessing}. */
  public Write routinePut(Object packed, long now) {
    Lifetime lifetime = spans.of(shorten(expiry.forCreation()), 0, 0, null);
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
        : Entry.of(null, now, spans.share(Lifetime.exactly(negativeLength)), 0, tags.get());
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
        spans.isAdaptive() ? AdaptiveWindow.scale(previous, attempt, load, length, now) : 0;
    Lifetime lifetime = spans.of(length, scale, load, value.own());
    boolean wasSlow =
        (attempt != null && attempt.isLate(now))
            || (previous != null && previous.lifetime().widened());
    if (wasSlow) {
      lifetime = spans.widen(lifetime, load, value.own());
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
            : spans.of(old.length(), old.scale(), load, value.own());
    return value.effect() == NewValue.Effect.UPDATE_BEFORE_RENEWAL
        ? spans.share(next.withMissedEarly())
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
}
