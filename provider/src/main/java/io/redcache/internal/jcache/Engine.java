package io.redcache.internal.jcache;

import io.redcache.EntrySettings;
import io.redcache.internal.context.CacheContext;
import io.redcache.internal.event.Listeners;
import io.redcache.internal.expiry.Attempt;
import io.redcache.internal.expiry.Expiry;
import io.redcache.internal.load.Loader;
import io.redcache.internal.load.Loads;
import io.redcache.internal.load.Reloads;
import io.redcache.internal.pipeline.Operations;
import io.redcache.internal.pipeline.Pipeline;
import io.redcache.internal.pipeline.Publisher;
import io.redcache.internal.pipeline.Puts;
import io.redcache.internal.pipeline.Reclaimer;
import io.redcache.internal.pipeline.Removals;
import io.redcache.internal.pipeline.WriteThrough;
import io.redcache.internal.read.AsyncReads;
import io.redcache.internal.read.ExactReads;
import io.redcache.internal.read.LoadingReads;
import io.redcache.internal.read.PlainReads;
import io.redcache.internal.read.Serving;
import io.redcache.internal.refresh.Advice;
import io.redcache.internal.refresh.Elections;
import io.redcache.internal.refresh.LoadCap;
import io.redcache.internal.refresh.Miss;
import io.redcache.internal.refresh.Misses;
import io.redcache.internal.refresh.Patience;
import io.redcache.internal.store.Lease;
import io.redcache.internal.store.Tags;
import java.util.List;
import java.util.concurrent.Future;
import javax.cache.Cache;
import javax.cache.integration.CacheLoader;
import org.jspecify.annotations.Nullable;

/** Assembles the parts of one cache, starts them and stops them. */
final class Engine<K, V> {
  /**
   * Loads classes that many caches never need. The JIT compiler does not inline a method whose
   * signature names a class that is not loaded, and reads and writes pass these as null.
   */
  @SuppressWarnings("UnusedVariable")
  private static final List<Class<?>> OFTEN_NULL =
      List.of(Attempt.class, EntrySettings.class, Lease.class, Miss.class, Tags.class);

  /** A {@link CacheLoader}'s two methods. */
  record ConfiguredLoader<K, V>(Loader<K, V> one, Loader<K, V> many) {}

  final Expiry<K> expiry;
  final Patience patience;
  final Misses<K> misses;
  final Listeners<K, V> listeners;
  final Reclaimer<K, V> reclaimer;
  final Puts<K, V> puts;
  final Removals<K, V> removals;
  final Operations<K, V> operations;
  final ExactReads<K, V> exactReads;
  final PlainReads<K, V> plainReads;
  final LoadingReads<K, V> loadingReads;
  final AsyncReads<K, V> asyncReads;
  final Reloads<K, V> reloads;
  final @Nullable ConfiguredLoader<K, V> loader;

  /** The loader, if reads use it. */
  final @Nullable ConfiguredLoader<K, V> readThrough;

  private final CacheContext<K, V> context;
  private final UserObjects<K, V> user;
  private final LoadCap loadCap;
  private final Loads<K, V> loads;
  private volatile @Nullable Future<?> housekeeping;

  Engine(CacheContext<K, V> context, UserObjects<K, V> user, Cache<K, V> eventSource) {
    this.context = context;
    this.user = user;
    expiry = new Expiry<>(context, user.expiryPolicy());
    loadCap = new LoadCap(context);
    Advice advice = new Advice(context);
    Elections<K> elections = new Elections<>(context, loadCap);
    patience = elections.patience();
    misses = new Misses<>(context, elections, advice);
    listeners = new Listeners<>(context, eventSource);
    reclaimer = new Reclaimer<>(context, listeners);

    WriteThrough<K, V> writer = new WriteThrough<>(context, user.writer());
    Pipeline<K, V> pipeline = new Pipeline<>(context, expiry, elections, misses, writer, listeners);
    puts = new Puts<>(context, pipeline, misses, writer);
    removals = new Removals<>(context, pipeline, misses, writer);

    CacheLoader<K, V> own = user.loader();
    loader =
        own == null
            ? null
            : new ConfiguredLoader<>(Loader.single(own::load), Loader.bulk(own::loadAll));
    ConfiguredLoader<K, V> forReads = context.configuration().isReadThrough() ? loader : null;
    Loads<K, V> steps =
        new Loads<>(
            context, elections, new Publisher<>(context, pipeline, misses), loadCap, advice);
    readThrough = forReads;
    loads = steps;
    reloads = new Reloads<>(context, loads, elections);
    operations =
        new Operations<>(
            context,
            pipeline,
            forReads == null ? null : key -> steps.loadUnshared(key, forReads.one()));

    Serving<K, V> serving = new Serving<>(context, expiry, elections, reclaimer);
    exactReads = new ExactReads<>(context, expiry);
    plainReads = new PlainReads<>(context, serving, elections, misses, loadCap);
    loadingReads = new LoadingReads<>(context, serving, loads);
    asyncReads = new AsyncReads<>(context, serving, loads);
  }

  void start() {
    context.store().start(reclaimer);
    context.configuration().getCacheEntryListenerConfigurations().forEach(listeners::register);
    housekeeping = context.background().housekeep(context.name(), context.alarm(), this::cleanUp);
  }

  void cleanUp() {
    if (!context.isClosed()) {
      misses.sweep(context.store().now());
      loadCap.sweep();
      context.marks().follow();
      context.store().cleanUp();
      reclaimer.searchOn();
    }
  }

  void stop() {
    Future<?> running = housekeeping;
    if (running != null) {
      running.cancel(false);
    }
    loads.close();
    loadCap.sweep();
    misses.close();
    try {
      context.store().close();
    } finally {
      listeners.close();
      user.release(context);
    }
  }
}
