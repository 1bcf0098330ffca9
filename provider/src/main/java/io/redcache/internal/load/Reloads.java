package io.redcache.internal.load;

import io.redcache.internal.context.CacheContext;
import io.redcache.internal.refresh.Elections;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Store;
import io.redcache.internal.time.Nanos;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import javax.cache.integration.CacheLoaderException;
import javax.cache.integration.CompletionListener;
import org.jspecify.annotations.Nullable;

/** The loads that a caller asks for outright: {@code loadAll} and {@code refresh}. */
public final class Reloads<K, V> {
  private final CacheContext<K, V> context;
  private final Store<K, V> store;
  private final Loading<K, V> loading;
  private final Elections<K> elections;

  public Reloads(CacheContext<K, V> context, Loading<K, V> loading, Elections<K> elections) {
    this.context = context;
    this.loading = loading;
    this.elections = elections;
    store = context.store();
  }

  public CompletableFuture<@Nullable V> refresh(K key, Source<K, V> source) {
    K own = store.keys().copy(key);
    Claim<K> claim = null;
    Entry seen = null;
    while (claim == null) {
      context.checkOpen();
      seen = store.peek(own);
      claim = loading.loads().claim(own, seen, store.now());
    }
    claim.load().renews = true;
    if (claim.leads()) {
      loading.runner().runDetached(List.of(claim.load()), source);
    }
    Entry before = seen;
    return claim.load().outcome().thenCompose(outcome -> refreshed(own, before, outcome, source));
  }

  /** Calls the listener exactly once, on the refresh executor unless that refuses the work. */
  public void loadAll(
      List<K> keys, boolean replace, Source<K, V> source, @Nullable CompletionListener listener) {
    List<K> own = keys.stream().map(store.keys()::copy).toList();
    CompletableFuture<Void> done = new CompletableFuture<>();
    var unused = done.whenComplete((nothing, failure) -> report(failure, listener));
    Runnable task =
        () -> {
          try {
            load(own, replace, source);
            done.complete(null);
          } catch (Throwable e) {
            done.completeExceptionally(e);
          }
        };
    try {
      // The task and the listener occupy a thread of the executor, so they wait as a loader would.
      loading.runner().executor().execute(() -> Nesting.runAsLoader(task));
    } catch (Throwable e) {
      done.completeExceptionally(e);
    }
  }

  private CompletableFuture<@Nullable V> refreshed(
      K key, @Nullable Entry before, Outcome outcome, Source<K, V> source) {
    if (outcome instanceof Outcome.Failed failed) {
      return CompletableFuture.failedFuture(failed.failure());
    }
    if (outcome instanceof Outcome.Loaded loaded) {
      return CompletableFuture.completedFuture(context.unpack(loaded.packed()));
    }
    context.checkOpen();
    Entry entry = store.peek(key);
    return entry != null && !Entry.unchanged(before, entry) && entry.isLive(store.now())
        ? CompletableFuture.completedFuture(context.valueOf(entry))
        : refresh(key, source);
  }

  private void load(List<K> keys, boolean replace, Source<K, V> source) {
    if (replace) {
      // Before any claim, because this may wait for a lock whose holder reads another of our keys.
      keys.forEach(elections::stopLoad);
    }
    List<Load<K>> led = new ArrayList<>();
    List<Load<K>> all = new ArrayList<>();
    try {
      for (K key : keys) {
        Claim<K> claim = replace ? loading.loads().takeOver(key) : claimIfAbsent(key);
        if (claim != null) {
          all.add(claim.load());
          if (claim.leads()) {
            led.add(claim.load());
          }
        }
      }
    } catch (RuntimeException | Error e) {
      loading.results().abandon(led);
      throw e;
    }
    if (!led.isEmpty()) {
      loading.runner().runHere(led, source);
    }
    List<K> again = new ArrayList<>();
    for (Load<K> load : all) {
      Outcome outcome = loading.waits().await(load, Nanos.FOREVER, source);
      if (outcome instanceof Outcome.Failed failed) {
        throw failed.failure();
      } else if (outcome instanceof Outcome.ReadAgain) {
        again.add(load.key);
      }
    }
    if (!again.isEmpty()) {
      load(again, false, source);
    }
  }

  private @Nullable Claim<K> claimIfAbsent(K key) {
    while (true) {
      context.checkOpen();
      Entry entry = store.peek(key);
      long now = store.now();
      if (entry != null && entry.isLive(now)) {
        return null;
      }
      Claim<K> claim = loading.loads().claim(key, entry, now);
      if (claim != null) {
        return claim;
      }
    }
  }

  private void report(@Nullable Throwable failure, @Nullable CompletionListener listener) {
    Throwable cause = LoadResults.unwrap(failure);
    try {
      if (listener == null) {
        if (cause != null) {
          context.warn("loadAll failed, and has no listener to tell", cause);
        }
      } else if (cause == null) {
        listener.onCompletion();
      } else {
        listener.onException(
            cause instanceof Exception e ? e : new CacheLoaderException(cause.toString(), cause));
      }
    } catch (Throwable e) {
      context.warn("a completion listener failed", e);
    }
  }
}
