package io.redcache.internal.read;

import io.redcache.internal.context.CacheContext;
import io.redcache.internal.load.Claim;
import io.redcache.internal.load.Load;
import io.redcache.internal.load.Loading;
import io.redcache.internal.load.Outcome;
import io.redcache.internal.load.Source;
import io.redcache.internal.store.Entry;
import io.redcache.internal.time.Nanos;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads with a loader, for callers that block. A caller runs the loads that it leads before it
 * waits for anyone else's, so two bulk reads cannot wait for each other.
 */
public final class LoadingReads<K, V> {
  private final CacheContext<K, V> context;
  private final Planner<K, V> planner;
  private final Loading<K, V> loading;

  public LoadingReads(CacheContext<K, V> context, Planner<K, V> planner, Loading<K, V> loading) {
    this.context = context;
    this.planner = planner;
    this.loading = loading;
  }

  public @Nullable V get(K key, Source<K, V> source) {
    Plan<K, V> plan = planner.plan(key, context.store().get(key));
    while (plan.claim() != null) {
      long since = System.nanoTime();
      start(List.of(plan), source);
      if (!plan.waits()) {
        break;
      }
      Plan<K, V> answer = await(key, plan, source, since);
      plan = answer != null ? answer : planner.planAgain(key);
    }
    return plan.value();
  }

  public Map<K, V> getAll(List<K> keys, Source<K, V> source) {
    Map<K, Entry> entries = context.store().getAll(keys);
    Map<K, V> values = new HashMap<>();
    Map<K, Plan<K, V>> plans = planEach(keys, key -> planner.plan(key, entries.get(key)));
    while (!plans.isEmpty()) {
      long since = System.nanoTime();
      start(plans.values(), source);
      List<K> again = new ArrayList<>();
      plans.forEach(
          (key, plan) -> {
            Plan<K, V> answer = plan.waits() ? await(key, plan, source, since) : plan;
            if (answer == null) {
              again.add(key);
            } else {
              values.computeIfAbsent(key, unused -> answer.value());
            }
          });
      plans = planEach(again, planner::planAgain);
    }
    return values;
  }

  private Map<K, Plan<K, V>> planEach(List<K> keys, Function<K, Plan<K, V>> plan) {
    Map<K, Plan<K, V>> plans = new LinkedHashMap<>();
    try {
      keys.forEach(key -> plans.computeIfAbsent(key, plan));
      return plans;
    } catch (RuntimeException | Error e) {
      loading.results().abandon(led(plans.values(), true));
      loading.results().abandon(led(plans.values(), false));
      throw e;
    }
  }

  private void start(Collection<Plan<K, V>> plans, Source<K, V> source) {
    List<Load<K>> unattended = led(plans, false);
    if (!unattended.isEmpty()) {
      loading.runner().refreshInBackground(unattended, source);
    }
    List<Load<K>> awaited = led(plans, true);
    if (!awaited.isEmpty()) {
      boolean mayLeave =
          plans.stream().anyMatch(plan -> plan.waits() && planner.patience(plan) != Nanos.FOREVER);
      loading.runner().run(awaited, source, mayLeave);
    }
  }

  /** Returns the answer, or null if the key must be read again. */
  private @Nullable Plan<K, V> await(K key, Plan<K, V> plan, Source<K, V> source, long since) {
    Load<K> load = Objects.requireNonNull(plan.claim()).load();
    long patience = planner.patience(plan);
    if (patience != Nanos.FOREVER) {
      Outcome outcome = loading.waits().await(load, patience - (System.nanoTime() - since), source);
      if (outcome != null) {
        return planner.answer(key, outcome);
      }
      V old = planner.tiredOfWaiting(key);
      if (old != null) {
        return Plan.answer(old);
      }
    }
    return planner.answer(
        key, Objects.requireNonNull(loading.waits().await(load, Nanos.FOREVER, source)));
  }

  private List<Load<K>> led(Collection<Plan<K, V>> plans, boolean awaited) {
    List<Load<K>> loads = new ArrayList<>();
    for (Plan<K, V> plan : plans) {
      Claim<K> claim = plan.claim();
      if (claim != null && claim.leads() && plan.waits() == awaited) {
        loads.add(claim.load());
      }
    }
    return loads;
  }
}
