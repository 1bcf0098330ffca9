package io.redcache.internal.jcache;

import io.redcache.RedCacheConfiguration;
import io.redcache.internal.context.CacheContext;
import io.redcache.internal.event.Listeners;
import io.redcache.internal.load.Loading;
import io.redcache.internal.load.Reloads;
import io.redcache.internal.load.Source;
import io.redcache.internal.pipeline.BulkOperations;
import io.redcache.internal.pipeline.Operations;
import io.redcache.internal.pipeline.Pipeline;
import io.redcache.internal.pipeline.Reclaimer;
import io.redcache.internal.pipeline.WriteThrough;
import io.redcache.internal.read.AsyncReads;
import io.redcache.internal.read.ExactReads;
import io.redcache.internal.read.Judge;
import io.redcache.internal.read.LoadingReads;
import io.redcache.internal.read.PlainReads;
import io.redcache.internal.read.Planner;
import io.redcache.internal.refresh.Refreshing;
import java.util.concurrent.Future;
import javax.cache.Cache;
import javax.cache.integration.CacheLoader;
import org.jspecify.annotations.Nullable;

/** Assembles the parts of one cache, starts them and stops them. */
final class Engine<K, V> {
  /** A {@link CacheLoader}'s two methods. */
  record Loader<K, V>(Source<K, V> one, Source<K, V> many) {}

  final Refreshing<K> refreshing;
  final Listeners<K, V> listeners;
  final Operations<K, V> operations;
  final BulkOperations<K, V> bulk;
  final ExactReads<K, V> exactReads;
  final PlainReads<K, V> plainReads;
  final LoadingReads<K, V> loadingReads;
  final AsyncReads<K, V> asyncReads;
  final Reloads<K, V> reloads;
  final @Nullable Loader<K, V> loader;

  /** The loader, if reads use it. */
  final @Nullable Loader<K, V> readThrough;

  private final CacheContext<K, V> context;
  private final UserObjects<K, V> user;
  private final Reclaimer<K, V> reclaimer;
  private final Loading<K, V> loading;
  private volatile @Nullable Future<?> housekeeping;

  Engine(CacheContext<K, V> context, UserObjects<K, V> user, Cache<K, V> eventSource) {
    RedCacheConfiguration<K, V> configuration = context.configuration();
    this.context = context;
    this.user = user;
    refreshing = Refreshing.of(context, user.expiryPolicy());
    listeners = new Listeners<>(context, eventSource);
    reclaimer = new Reclaimer<>(context, listeners);

    WriteThrough<K, V> writer = new WriteThrough<>(context, user.writer());
    Pipeline<K, V> pipeline = new Pipeline<>(context, refreshing, writer, listeners);
    Loading<K, V> loads = Loading.of(context, pipeline, refreshing.elections());
    CacheLoader<K, V> own = user.loader();
    loading = loads;
    loader = own == null ? null : new Loader<>(Source.single(own::load), Source.bulk(own::loadAll));
    readThrough = configuration.isReadThrough() ? loader : null;
    reloads = new Reloads<>(context, loads, refreshing.elections());
    bulk = new BulkOperations<>(context, pipeline, writer);
    operations =
        new Operations<>(
            context,
            pipeline,
            own == null || readThrough == null
                ? null
                : key -> loads.runner().loadLocked(key, own::load));

    Judge<K, V> judge = new Judge<>(context, refreshing, reclaimer);
    Planner<K, V> planner = new Planner<>(context, judge, loads.loads(), refreshing.misses());
    exactReads = new ExactReads<>(context, refreshing);
    plainReads = new PlainReads<>(context, refreshing, judge);
    loadingReads = new LoadingReads<>(context, planner, loads);
    asyncReads = new AsyncReads<>(context, planner, loads.runner());
  }

  void start() {
    context.store().start(reclaimer);
    context.configuration().getCacheEntryListenerConfigurations().forEach(listeners::register);
    housekeeping = context.background().housekeep(context.name(), this::cleanUp);
  }

  void cleanUp() {
    if (!context.isClosed()) {
      context.store().cleanUp();
      refreshing.misses().sweep(context.store().now());
    }
  }

  void stop() {
    Future<?> running = housekeeping;
    if (running != null) {
      running.cancel(false);
    }
    loading.runner().close();
    refreshing.misses().clear();
    try {
      context.store().close();
    } finally {
      listeners.close();
      user.release(context);
    }
  }
}
