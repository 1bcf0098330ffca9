package io.redcache.internal.read;

import io.redcache.internal.context.CacheContext;
import io.redcache.internal.load.Claim;
import io.redcache.internal.load.Loads;
import io.redcache.internal.load.Outcome;
import io.redcache.internal.refresh.Misses;
import io.redcache.internal.refresh.Phase;
import io.redcache.internal.statistics.Counter;
import io.redcache.internal.statistics.Statistics;
import io.redcache.internal.store.Entry;
import io.redcache.internal.time.Nanos;
import org.jspecify.annotations.Nullable;

/** The decisions of a loading read, which are the same whether or not its caller blocks. */
public final class Planner<K, V> {
  private final CacheContext<K, V> context;
  private final Statistics statistics;
  private final Judge<K, V> judge;
  private final Loads<K> loads;
  private final Misses<K> misses;
  private final boolean backgroundRefresh;
  private final long softTimeout;

  public Planner(CacheContext<K, V> context, Judge<K, V> judge, Loads<K> loads, Misses<K> misses) {
    this.context = context;
    this.judge = judge;
    this.loads = loads;
    this.misses = misses;
    statistics = context.statistics();
    backgroundRefresh = context.configuration().isBackgroundRefresh();
    softTimeout = context.configuration().getSoftTimeout().map(Nanos::of).orElse(Nanos.FOREVER);
  }

  /** Plans and counts a read. If the plan leads a load, the caller must run or abandon it. */
  Plan<K, V> plan(K key, @Nullable Entry entry) {
    misses.cancelRecheck(key);
    return plan(key, entry, true);
  }

  /** Plans a read that has already been counted as a miss. */
  Plan<K, V> planAgain(K key) {
    context.checkOpen();
    return plan(key, context.store().peek(key), false);
  }

  /** How long the caller waits for the load before it tries {@link #tiredOfWaiting}. */
  long patience(Plan<K, V> plan) {
    return plan.hasOldValue() ? softTimeout : Nanos.FOREVER;
  }

  @Nullable V tiredOfWaiting(K key) {
    V old = judge.fallback(key);
    statistics.add(Counter.SOFT_TIMEOUTS, old == null ? 0 : 1);
    return old;
  }

  /** The answer that a load's outcome gives, or null to plan again. Throws the load's failure. */
  @Nullable Plan<K, V> answer(K key, Outcome outcome) {
    if (outcome instanceof Outcome.Loaded loaded) {
      return Plan.answer(context.unpack(loaded.packed()));
    }
    if (outcome instanceof Outcome.Failed failed) {
      V old = judge.fallback(key);
      if (old == null) {
        throw failed.failure();
      }
      return Plan.answer(old);
    }
    return null;
  }

  private Plan<K, V> plan(K key, @Nullable Entry found, boolean first) {
    for (Entry entry = found; ; entry = context.store().peek(key)) {
      long now = context.store().now();
      if (entry != null && entry.value() == null && now < entry.expiresAt()) {
        statistics.add(Counter.MISSES, first ? 1 : 0);
        statistics.count(Counter.NEGATIVE_HITS);
        return Plan.answer(null);
      }
      Verdict verdict = entry == null ? Verdict.MISS : judge.judge(key, entry, now);
      if (entry != null && verdict != Verdict.MISS) {
        return withValue(key, entry, now, verdict, first);
      }
      Claim<K> claim = loads.claim(key, entry, now);
      if (claim != null) {
        statistics.add(Counter.MISSES, first ? 1 : 0);
        statistics.add(Counter.SHARED_LOADS, first && !claim.leads() ? 1 : 0);
        return new Plan<>(null, claim, true, Phase.of(entry, now) != Phase.GONE);
      }
      context.checkOpen();
    }
  }

  private Plan<K, V> withValue(K key, Entry entry, long now, Verdict verdict, boolean first) {
    // A read on its second round has waited once already, and a full executor would refuse again.
    if (!first) {
      return Plan.answer(context.valueOf(entry));
    }
    // Unpacked before the election, so that nothing can fail between winning a load and running it.
    V value = backgroundRefresh ? judge.hit(entry, now) : null;
    Claim<K> claim = verdict == Verdict.CONTEST ? loads.claimRefresh(key, entry, now) : null;
    if (backgroundRefresh) {
      return new Plan<>(value, claim, false, true);
    }
    if (claim == null) {
      return Plan.answer(judge.hit(entry, now));
    }
    judge.miss(entry, now);
    return new Plan<>(null, claim, true, true);
  }
}
