package io.redcache.internal.read;

import io.redcache.internal.context.CacheContext;
import io.redcache.internal.load.Claim;
import io.redcache.internal.load.LoadRunner;
import io.redcache.internal.load.Source;
import io.redcache.internal.time.Nanos;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Reads with a loader, for callers that must not block. Each caller gets a future of its own. */
public final class AsyncReads<K, V> {
  private final CacheContext<K, V> context;
  private final Planner<K, V> planner;
  private final LoadRunner<K, V> runner;

  public AsyncReads(CacheContext<K, V> context, Planner<K, V> planner, LoadRunner<K, V> runner) {
    this.context = context;
    this.planner = planner;
    this.runner = runner;
  }

  public CompletableFuture<@Nullable V> get(K key, Source<K, V> source) {
    K own = context.store().keys().copy(key);
    CompletableFuture<@Nullable V> result = new CompletableFuture<>();
    step(result, () -> follow(own, planner.plan(own, context.store().get(own)), source, result));
    return result;
  }

  private void follow(
      K key, Plan<K, V> plan, Source<K, V> source, CompletableFuture<@Nullable V> result) {
    Claim<K> claim = plan.claim();
    if (claim != null && claim.leads() && plan.waits()) {
      runner.runDetached(List.of(claim.load()), source);
    } else if (claim != null && claim.leads()) {
      runner.refreshInBackground(List.of(claim.load()), source);
    }
    if (claim == null || !plan.waits()) {
      result.complete(plan.value());
      return;
    }
    if (planner.patience(plan) != Nanos.FOREVER) {
      Future<?> timer =
          context
              .background()
              .after(planner.patience(plan), () -> step(result, () -> takeOldValue(key, result)));
      var unused = result.whenComplete((value, failure) -> timer.cancel(false));
    }
    var unused =
        claim
            .load()
            .outcome()
            .thenAccept(
                outcome ->
                    step(
                        result,
                        () -> {
                          Plan<K, V> answer = planner.answer(key, outcome);
                          Plan<K, V> next = answer != null ? answer : planner.planAgain(key);
                          follow(key, next, source, result);
                        }));
  }

  private void takeOldValue(K key, CompletableFuture<@Nullable V> result) {
    V old = planner.tiredOfWaiting(key);
    if (old != null) {
      result.complete(old);
    }
  }

  /** Does the next step unless the read is over, and makes any failure the read's. */
  private static void step(CompletableFuture<?> result, Runnable step) {
    try {
      if (!result.isDone()) {
        step.run();
      }
    } catch (RuntimeException | Error e) {
      result.completeExceptionally(e);
    }
  }
}
