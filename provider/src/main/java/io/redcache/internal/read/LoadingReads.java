package io.redcache.internal.read;

import io.redcache.internal.context.CacheContext;
import io.redcache.internal.load.LoadCandidate;
import io.redcache.internal.load.LoadResult;
import io.redcache.internal.load.Loader;
import io.redcache.internal.load.Loads;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Store;
import io.redcache.internal.time.Nanos;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads with a loader, for callers that block. */
public final class LoadingReads<K, V> {
  private final CacheContext<K, V> context;
  private final Store<K, V> store;
  private final Serving<K, V> serving;
  private final Loads<K, V> loads;

  public LoadingReads(CacheContext<K, V> context, Serving<K, V> serving, Loads<K, V> loads) {
    this.context = context;
    this.serving = serving;
    this.loads = loads;
    store = context.store();
  }

  public @Nullable V get(K key, Loader<K, V> loader) {
    LoadingRead<K, V> read = new LoadingRead<>(context, serving, loads, key, false);
    read.decide(store.get(key));
    while (read.candidate() != null && !runAndAwait(read, loader)) {
      read.decide(store.peek(key));
    }
    return read.value();
  }

  public Map<K, V> getAll(List<K> keys, Loader<K, V> loader) {
    List<LoadingRead<K, V>> reads =
        keys.stream().map(key -> new LoadingRead<>(context, serving, loads, key, true)).toList();
    decideAll(reads, store.getAll(keys));
    for (var again = runAndAwait(reads, loader);
        !again.isEmpty();
        again = runAndAwait(again, loader)) {
      decideAll(again, store.peekAll(again.stream().map(read -> read.key).toList()));
    }
    Map<K, V> values = new HashMap<>();
    reads.forEach(read -> values.computeIfAbsent(read.key, unused -> read.value()));
    return values;
  }

  private void decideAll(List<LoadingRead<K, V>> reads, Map<K, Entry> entries) {
    try {
      var standing = where(reads, read -> read.examine(entries.get(read.key)) != null);
      while (!standing.isEmpty()) {
        loads.electAll(candidates(standing));
        standing = where(standing, read -> read.elected() != null);
      }
    } catch (RuntimeException | Error e) {
      loads.abandon(candidates(reads));
      throw e;
    }
  }

  /** Returns false if the key must be read again. */
  private boolean runAndAwait(LoadingRead<K, V> read, Loader<K, V> loader) {
    LoadCandidate<K> candidate = Objects.requireNonNull(read.candidate());
    if (!read.waits()) {
      loads.refreshInBackground(List.of(candidate), loader);
      return true;
    }
    boolean mayLeave = read.patience() != Nanos.FOREVER;
    long since = mayLeave ? System.nanoTime() : 0;
    loads.run(candidate, loader, mayLeave);
    return await(read, loader, since);
  }

  /** Returns the reads that must look at their key again. */
  private List<LoadingRead<K, V>> runAndAwait(List<LoadingRead<K, V>> reads, Loader<K, V> loader) {
    List<LoadingRead<K, V>> waiting = where(reads, LoadingRead::waits);
    if (waiting.size() < reads.size()) {
      loads.refreshInBackground(candidates(where(reads, read -> !read.waits())), loader);
    }
    boolean mayLeave = false;
    for (LoadingRead<K, V> read : waiting) {
      mayLeave |= read.patience() != Nanos.FOREVER;
    }
    long since = mayLeave ? System.nanoTime() : 0;
    loads.run(candidates(waiting), loader, mayLeave);
    return where(waiting, read -> !await(read, loader, since));
  }

  /** Returns false if the key must be read again. */
  private boolean await(LoadingRead<K, V> read, Loader<K, V> loader, long since) {
    LoadCandidate<K> candidate = Objects.requireNonNull(read.candidate());
    long patience = read.patience();
    if (patience != Nanos.FOREVER) {
      LoadResult result = loads.await(candidate, patience - (System.nanoTime() - since), loader);
      if (result != null) {
        return read.accept(result);
      }
      V old = read.takeOldValue();
      if (old != null) {
        read.settleFor(old);
        return true;
      }
    }
    return read.accept(Objects.requireNonNull(loads.await(candidate, Nanos.FOREVER, loader)));
  }

  private List<LoadCandidate<K>> candidates(List<LoadingRead<K, V>> reads) {
    List<LoadCandidate<K>> candidates = new ArrayList<>(reads.size());
    for (LoadingRead<K, V> read : reads) {
      LoadCandidate<K> candidate = read.candidate();
      if (candidate != null) {
        candidates.add(candidate);
      }
    }
    return candidates;
  }

  /** Tests each read once, in order, since a test may move it on. */
  private List<LoadingRead<K, V>> where(
      List<LoadingRead<K, V>> reads, Predicate<LoadingRead<K, V>> test) {
    List<LoadingRead<K, V>> chosen = new ArrayList<>(reads.size());
    for (LoadingRead<K, V> read : reads) {
      if (test.test(read)) {
        chosen.add(read);
      }
    }
    return chosen;
  }
}
