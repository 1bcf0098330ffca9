package io.redcache.internal.load;

import io.redcache.internal.context.CacheContext;
import io.redcache.internal.refresh.Elections;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Store;
import io.redcache.internal.time.Nanos;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import javax.cache.integration.CacheLoaderException;
import javax.cache.integration.CompletionListener;
import org.jspecify.annotations.Nullable;

/** The loads that a caller asks for outright: {@code loadAll} and {@code refresh}. */
public final class Reloads<K, V> {
  private final CacheContext<K, V> context;
  private final Store<K, V> store;
  private final Loads<K, V> loads;
  private final Elections<K> elections;

  public Reloads(CacheContext<K, V> context, Loads<K, V> loads, Elections<K> elections) {
    this.context = context;
    this.loads = loads;
    this.elections = elections;
    store = context.store();
  }

  public CompletableFuture<@Nullable V> refresh(K key, Loader<K, V> loader) {
    K own = store.keys().copy(key);
    CompletableFuture<@Nullable V> result = new CompletableFuture<>();
    Loader<K, V> detached = loads.detach(loader);
    context.stepAsync(result, () -> refresh(own, store.peek(own), detached, result));
    return result;
  }

  /** Calls the listener exactly once, on the refresh executor unless that refuses the work. */
  public void loadAll(
      List<K> keys, boolean replace, Loader<K, V> loader, @Nullable CompletionListener listener) {
    List<K> own = keys.stream().map(store.keys()::copy).toList();
    CompletableFuture<Void> done = new CompletableFuture<>();
    var unused = done.whenComplete((nothing, failure) -> report(failure, listener));
    Runnable task =
        () -> {
          try {
            for (List<K> left = load(own, replace, loader); !left.isEmpty(); ) {
              left = load(left, false, loader);
            }
            done.complete(null);
          } catch (Throwable e) {
            done.completeExceptionally(e);
          }
        };
    try {
      // The task and the listener occupy a thread of the executor, so they wait as a loader would.
      loads.executor().execute(() -> Nesting.runAsLoader(task));
    } catch (Throwable e) {
      done.completeExceptionally(e);
    }
  }

  private void refresh(
      K key, @Nullable Entry found, Loader<K, V> loader, CompletableFuture<@Nullable V> result) {
    LoadCandidate<K> candidate;
    Entry entry = found;
    do {
      context.checkOpen();
      candidate = loads.toShare(key, entry, store.now());
      loads.elect(candidate);
      entry = candidate.entry();
    } while (!candidate.hasLoad());
    candidate.load().renews = true;
    loads.runDetached(candidate, loader);
    Entry before = entry;
    var unused =
        candidate
            .whenDone()
            .thenAccept(
                how ->
                    context.stepAsync(result, () -> refreshed(key, before, how, loader, result)));
  }

  private void refreshed(
      K key,
      @Nullable Entry before,
      LoadResult how,
      Loader<K, V> loader,
      CompletableFuture<@Nullable V> result) {
    if (how instanceof LoadResult.Failed failed) {
      throw failed.failure();
    } else if (!(how instanceof LoadResult.ReadAgain)) {
      result.complete(how.value(context));
      return;
    }
    context.checkOpen();
    Entry entry = store.peek(key);
    if (entry != null && !Entry.unchanged(before, entry) && entry.isLive(store.now())) {
      result.complete(context.valueOf(entry));
    } else {
      refresh(key, entry, loader, result);
    }
  }

  /** Returns the keys that must be looked at again. */
  private List<K> load(List<K> keys, boolean replace, Loader<K, V> loader) {
    List<LoadCandidate<K>> candidates = elect(keys, replace, false);
    if (replace && !candidates.stream().allMatch(LoadCandidate::leads)) {
      // Stopping a load may wait for a lock, whose holder must not find us leading its other keys.
      loads.abandon(candidates);
      candidates.stream()
          .filter(each -> !each.leads())
          .forEach(each -> elections.stopLoad(each.key()));
      candidates = elect(keys, true, true);
    }
    loads.runHere(candidates, loader);
    List<K> again = new ArrayList<>();
    for (LoadCandidate<K> candidate : candidates) {
      LoadResult how =
          candidate.hasLoad()
              ? loads.await(candidate, Nanos.FOREVER, loader)
              : new LoadResult.ReadAgain();
      if (how instanceof LoadResult.Failed failed) {
        throw failed.failure();
      } else if (how instanceof LoadResult.ReadAgain) {
        again.add(candidate.key());
      }
    }
    return again;
  }

  private List<LoadCandidate<K>> elect(List<K> keys, boolean evenIfLive, boolean beatingLoads) {
    context.checkOpen();
    Map<K, Entry> entries = store.peekAll(keys);
    long now = store.now();
    List<LoadCandidate<K>> candidates = new ArrayList<>();
    try {
      for (K key : keys) {
        Entry entry = entries.get(key);
        if (evenIfLive || entry == null || !entry.isLive(now)) {
          candidates.add(
              beatingLoads ? loads.toReplace(key, entry, now) : loads.toShare(key, entry, now));
        }
      }
      loads.electAll(candidates);
      return candidates;
    } catch (RuntimeException | Error e) {
      loads.abandon(candidates);
      throw e;
    }
  }

  private void report(@Nullable Throwable failure, @Nullable CompletionListener listener) {
    Throwable cause = Endings.unwrap(failure);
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
