package io.redcache.internal.jcache;

import io.redcache.EntrySettings;
import io.redcache.internal.context.CacheContext;
import io.redcache.internal.context.LoadObserver;
import io.redcache.internal.load.Loader;
import io.redcache.internal.read.PlainReads;
import io.redcache.internal.refresh.Miss;
import io.redcache.internal.refresh.Misses;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a framework's adapter needs beyond the public API. A cache unwraps to this. */
public final class FrameworkCache<K, V> {
  private final CacheFacade<K, V> cache;
  private final CacheContext<K, V> context;
  private final Engine<K, V> engine;

  FrameworkCache(CacheFacade<K, V> cache) {
    this.cache = cache;
    context = cache.context;
    engine = cache.engine;
  }

  /** A {@code get}, which may wait for another caller and share its failure. */
  public Lookup<V> lookUp(K key) {
    if (engine.readThrough != null) {
      return new Read(key, new PlainReads.Answer<>(cache.get(key), null));
    }
    long started = context.statistics().getTime().start();
    V value = cache.getFresh(key);
    Lookup<V> found =
        new Read(
            key,
            value != null ? new PlainReads.Answer<>(value, null) : engine.plainReads.lookUp(key));
    context.statistics().getTime().stop(started, 1);
    return found;
  }

  /** As {@link #lookUp}, but it never blocks, and waits only under full protection. */
  public CompletableFuture<Lookup<V>> lookUpAsync(K key) {
    if (engine.readThrough != null) {
      return cache
          .getAsync(key)
          .thenApply(value -> new Read(key, new PlainReads.Answer<>(value, null)));
    }
    V value = cache.getFresh(key);
    CompletableFuture<PlainReads.Answer<K, V>> answer =
        value != null
            ? CompletableFuture.completedFuture(new PlainReads.Answer<>(value, null))
            : engine.plainReads.getAsync(key, Misses.Answerer.FRAMEWORK);
    CompletableFuture<Lookup<V>> result = new CompletableFuture<>();
    var unused =
        answer.whenComplete(
            (read, failure) -> {
              if (failure != null) {
                result.completeExceptionally(failure);
              } else if (!result.complete(new Read(key, read))) {
                new Read(key, read).release(); // The caller has cancelled.
              }
            });
    return result;
  }

  /** A loading read whose settings depend on the value. */
  public @Nullable V load(
      K key,
      Function<? super K, ? extends @Nullable V> loader,
      Function<? super V, EntrySettings> settings) {
    return cache.load(key, Loader.<K, V>single(loader).with(forValues(settings)));
  }

  public CompletableFuture<@Nullable V> loadAsync(
      K key,
      Function<? super K, ? extends CompletionStage<? extends @Nullable V>> loader,
      Function<? super V, EntrySettings> settings) {
    return cache.loadAsync(key, Loader.<K, V>async(loader).with(forValues(settings)));
  }

  /**
   * Where a thread that must not block runs its other calls. It may refuse them when it is full.
   */
  public Executor asyncSteps() {
    return context.store().asyncSteps();
  }

  /** Whether full protection is in force, which a live change of the mode can alter. */
  public boolean isFullyProtected() {
    return engine.patience.isFull();
  }

  /** Replaces the observer of the loads that the cache runs, and of all waits. */
  public void observe(@Nullable LoadObserver observer) {
    context.observe(observer);
  }

  private Function<@Nullable V, EntrySettings> forValues(
      Function<? super V, EntrySettings> settings) {
    return value -> value == null ? EntrySettings.defaults() : settings.apply(value);
  }

  private final class Read implements Lookup<V> {
    private final K key;
    private final PlainReads.Answer<K, V> answer;
    private volatile boolean over;

    Read(K key, PlainReads.Answer<K, V> answer) {
      this.key = key;
      this.answer = answer;
    }

    @Override
    public @Nullable V value() {
      return answer.value();
    }

    @Override
    public void put(V value, @Nullable EntrySettings settings) {
      cache.use(key);
      long started = context.statistics().putTime().start();
      engine.puts.answer(key, value, settings, answer.miss());
      over = true;
      context.statistics().putTime().stop(started, 1);
    }

    @Override
    public void release() {
      giveUp(null);
    }

    @Override
    public @Nullable V fail(Throwable failure) {
      giveUp(failure);
      return engine.plainReads.fallback(key);
    }

    private void giveUp(@Nullable Throwable failure) {
      Miss<K> miss = answer.miss();
      if (miss != null && !over) {
        over = true;
        engine.misses.release(miss, failure);
      }
    }
  }
}
