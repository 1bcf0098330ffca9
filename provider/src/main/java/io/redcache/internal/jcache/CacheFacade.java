package io.redcache.internal.jcache;

import io.redcache.CacheInspection;
import io.redcache.KeyInspection;
import io.redcache.RedCache;
import io.redcache.RedCacheConfiguration;
import io.redcache.RedCacheStatistics;
import io.redcache.internal.context.CacheContext;
import io.redcache.internal.context.Unwrap;
import io.redcache.internal.load.Source;
import io.redcache.internal.management.Beans;
import io.redcache.internal.management.Control;
import io.redcache.internal.settings.Resolution;
import io.redcache.internal.statistics.SampledTimer;
import io.redcache.internal.statistics.Statistics;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Packer;
import io.redcache.internal.store.Store;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.cache.CacheManager;
import javax.cache.configuration.CacheEntryListenerConfiguration;
import javax.cache.configuration.Configuration;
import javax.cache.integration.CompletionListener;
import javax.cache.processor.EntryProcessor;
import javax.cache.processor.EntryProcessorResult;
import org.jspecify.annotations.Nullable;

/**
 * The cache that users hold. It checks arguments, times calls and hands them to the {@link Engine}.
 * Only a fresh hit is answered here, with no lock and no allocation.
 */
public final class CacheFacade<K, V> implements RedCache<K, V> {
  private final Manager manager;
  private final CacheContext<K, V> context;
  private final Store<K, V> store;
  private final Packer<V> values;
  private final Statistics statistics;
  private final Engine<K, V> engine;
  private final Beans beans;
  private final Control<K, V> control;
  private final boolean hasShortPath;

  /** Open, with a short path, and with statistics off: three tests in one, for {@link #get}. */
  private volatile boolean hitsAreBare;

  CacheFacade(Manager manager, CacheContext<K, V> context, Resolution<K, V> settings) {
    this.manager = manager;
    this.context = context;
    store = context.store();
    values = store.values();
    statistics = context.statistics();
    engine = new Engine<>(context, UserObjects.create(context), this);
    beans = new Beans(manager.getURI(), context.name(), statistics, this);
    control = new Control<>(context, settings, manager::status);
    hasShortPath = engine.refreshing.expiry().ignoresReads();
  }

  @Override
  public @Nullable V get(K key) {
    if (hitsAreBare && key != null) {
      Object packed = store.getFresh(key);
      if (packed != null) {
        return values.unpack(packed);
      }
      check(key);
      return read(key);
    }
    long started = statistics.getTime().start();
    V value = getFresh(key);
    if (value == null) {
      value = read(key);
    }
    statistics.getTime().stop(started, 1);
    return value;
  }

  @Override
  public @Nullable V get(K key, Function<? super K, ? extends @Nullable V> loader) {
    context.checkPresent("loader", loader);
    long started = statistics.getTime().start();
    V value = getFresh(key);
    if (value == null) {
      value = engine.loadingReads.get(key, Source.single(loader));
    }
    statistics.getTime().stop(started, 1);
    return value;
  }

  @Override
  public Map<K, V> getAll(Set<? extends K> keys) {
    List<K> all = checked(keys);
    Engine.Loader<K, V> loader = engine.readThrough;
    return timed(
        statistics.getTime(),
        all.size(),
        () ->
            loader == null
                ? engine.plainReads.getAll(all)
                : engine.loadingReads.getAll(all, loader.many()));
  }

  @Override
  public Map<K, V> getAll(
      Set<? extends K> keys,
      Function<? super Set<K>, ? extends Map<? extends K, ? extends V>> loader) {
    List<K> all = checked(keys);
    context.checkPresent("loader", loader);
    return timed(
        statistics.getTime(),
        all.size(),
        () -> engine.loadingReads.getAll(all, Source.bulk(loader)));
  }

  @Override
  public CompletableFuture<@Nullable V> getAsync(K key) {
    V value = getFresh(key);
    Engine.Loader<K, V> loader = engine.readThrough;
    if (value == null && loader != null) {
      return engine.asyncReads.get(key, loader.one());
    }
    return CompletableFuture.completedFuture(value != null ? value : engine.plainReads.getNow(key));
  }

  @Override
  public CompletableFuture<@Nullable V> getAsync(
      K key, Function<? super K, ? extends CompletionStage<? extends @Nullable V>> loader) {
    context.checkPresent("loader", loader);
    V value = getFresh(key);
    return value != null
        ? CompletableFuture.completedFuture(value)
        : engine.asyncReads.get(key, Source.async(loader));
  }

  @Override
  public CompletableFuture<@Nullable V> refresh(K key) {
    check(key);
    Engine.Loader<K, V> loader = engine.loader;
    if (loader == null) {
      throw new IllegalStateException(
          context.about("refresh needs a loader; configure one with setCacheLoaderFactory"));
    }
    engine.refreshing.misses().cancelRecheck(key);
    return engine.reloads.refresh(key, loader.one());
  }

  @Override
  public void loadAll(
      Set<? extends K> keys, boolean replaceExistingValues, @Nullable CompletionListener listener) {
    List<K> all = checked(keys);
    all.forEach(engine.refreshing.misses()::cancelRecheck);
    Engine.Loader<K, V> loader = engine.loader;
    if (loader != null) {
      engine.reloads.loadAll(all, replaceExistingValues, loader.many(), listener);
    } else if (listener != null) {
      listener.onCompletion();
    }
  }

  @Override
  public boolean containsKey(K key) {
    check(key);
    return engine.exactReads.containsKey(key);
  }

  @Override
  public Iterator<Entry<K, V>> iterator() {
    context.checkOpen();
    return engine.exactReads.iterator(this::remove);
  }

  @Override
  public void put(K key, V value) {
    check(key);
    long started = statistics.putTime().start();
    engine.operations.put(key, value);
    statistics.putTime().stop(started, 1);
  }

  @Override
  public @Nullable V getAndPut(K key, V value) {
    return write(key, () -> engine.operations.getAndPut(key, value));
  }

  @Override
  public void putAll(Map<? extends K, ? extends V> entries) {
    context.checkOpen();
    context.checkPresent("map", entries);
    long started = statistics.putTime().start();
    engine.bulk.putAll(entries);
    statistics.putTime().stop(started, entries.size());
  }

  @Override
  public boolean putIfAbsent(K key, V value) {
    return write(key, () -> engine.operations.putIfAbsent(key, value));
  }

  @Override
  public boolean replace(K key, V oldValue, V newValue) {
    context.checkOpen();
    context.checkValue(oldValue);
    return write(key, () -> engine.operations.replace(key, oldValue, newValue));
  }

  @Override
  public boolean replace(K key, V value) {
    return write(key, () -> engine.operations.replace(key, value));
  }

  @Override
  public @Nullable V getAndReplace(K key, V value) {
    return write(key, () -> engine.operations.getAndReplace(key, value));
  }

  @Override
  public boolean remove(K key) {
    return removal(key, () -> engine.operations.remove(key));
  }

  @Override
  public boolean remove(K key, V oldValue) {
    context.checkOpen();
    context.checkValue(oldValue);
    return removal(key, () -> engine.operations.remove(key, oldValue));
  }

  @Override
  public @Nullable V getAndRemove(K key) {
    return removal(key, () -> engine.operations.getAndRemove(key));
  }

  @Override
  public void removeAll(Set<? extends K> keys) {
    List<K> all = checked(keys);
    long started = statistics.removeTime().start();
    engine.bulk.removeAll(all);
    statistics.removeTime().stop(started, all.size());
  }

  @Override
  public void removeAll() {
    context.checkOpen();
    long started = statistics.removeTime().start();
    statistics.removeTime().stop(started, engine.bulk.removeAll());
  }

  @Override
  public void clear() {
    context.checkOpen();
    store.clear();
    engine.refreshing.misses().clear();
    engine.refreshing.elections().cleared();
  }

  @Override
  public <T> @Nullable T invoke(K key, EntryProcessor<K, V, T> processor, Object... arguments) {
    check(key);
    context.checkPresent("entry processor", processor);
    return engine.operations.invoke(key, processor, arguments);
  }

  @Override
  public <T> Map<K, EntryProcessorResult<T>> invokeAll(
      Set<? extends K> keys, EntryProcessor<K, V, T> processor, Object... arguments) {
    List<K> all = checked(keys);
    context.checkPresent("entry processor", processor);
    return engine.operations.invokeAll(all, processor, arguments);
  }

  @Override
  public void registerCacheEntryListener(CacheEntryListenerConfiguration<K, V> listener) {
    context.checkPresent("listener configuration", listener);
    engine.listeners.register(listener);
  }

  @Override
  public void deregisterCacheEntryListener(CacheEntryListenerConfiguration<K, V> listener) {
    context.checkPresent("listener configuration", listener);
    context.checkOpen();
    engine.listeners.deregister(listener);
  }

  @Override
  public <C extends Configuration<K, V>> C getConfiguration(Class<C> type) {
    return Unwrap.as(type, configuration());
  }

  @Override
  public RedCacheStatistics statistics() {
    return statistics.snapshot();
  }

  @Override
  public long estimatedSize() {
    context.checkOpen();
    return store.size();
  }

  @Override
  public void cleanUp() {
    context.checkOpen();
    engine.cleanUp();
  }

  @Override
  public CacheInspection inspect() {
    return control.inspect();
  }

  @Override
  public KeyInspection inspect(K key) {
    return control.inspect(key);
  }

  @Override
  public void reconfigure(Map<String, String> changes) {
    control.reconfigure(changes);
  }

  @Override
  public String getName() {
    return context.name();
  }

  @Override
  public CacheManager getCacheManager() {
    return manager;
  }

  @Override
  public <T> T unwrap(Class<T> type) {
    return Unwrap.as(type, this);
  }

  @Override
  public boolean isClosed() {
    return context.isClosed();
  }

  @Override
  public void close() {
    if (markClosed()) {
      try {
        // Before the name is free, so that the next cache to have it gets its beans' names too.
        beans.close();
      } finally {
        manager.forget(this);
        engine.stop();
      }
    }
  }

  @Override
  public String toString() {
    return "RedCache[" + context.name() + "]";
  }

  void start() {
    engine.start();
    setStatisticsEnabled(context.configuration().isStatisticsEnabled());
    beans.setManagementEnabled(context.configuration().isManagementEnabled());
  }

  void setManagementEnabled(boolean enabled) {
    beans.setManagementEnabled(enabled);
  }

  void setStatisticsEnabled(boolean enabled) {
    beans.setStatisticsEnabled(enabled);
    synchronized (context) {
      hitsAreBare = hasShortPath && !context.isClosed() && !statistics.isEnabled();
    }
  }

  RedCacheConfiguration<K, V> configuration() {
    RedCacheConfiguration<K, V> present = new RedCacheConfiguration<>(context.configuration());
    context
        .configuration()
        .getCacheEntryListenerConfigurations()
        .forEach(present::removeCacheEntryListenerConfiguration);
    engine.listeners.configurations().forEach(present::addCacheEntryListenerConfiguration);
    if (present.isStatisticsEnabled() != statistics.isEnabled()) {
      present.setStatisticsEnabled(statistics.isEnabled());
    }
    return present.setManagementEnabled(beans.isManagementEnabled()).readOnlyCopy();
  }

  private boolean markClosed() {
    synchronized (context) {
      hitsAreBare = false;
      return context.markClosed();
    }
  }

  private @Nullable V read(K key) {
    Engine.Loader<K, V> loader = engine.readThrough;
    return loader == null ? engine.plainReads.get(key) : engine.loadingReads.get(key, loader.one());
  }

  /** The short path. A key of the wrong type cannot hit, so only a miss needs to check it. */
  private @Nullable V getFresh(K key) {
    context.checkOpen();
    Object packed = hasShortPath && key != null ? store.getFresh(key) : null;
    if (packed == null) {
      context.checkKey(key);
      return null;
    }
    statistics.countHit();
    return values.unpack(packed);
  }

  private <T extends @Nullable Object> T write(K key, Supplier<T> operation) {
    check(key);
    return timed(statistics.putTime(), 1, operation);
  }

  private <T extends @Nullable Object> T removal(K key, Supplier<T> operation) {
    check(key);
    return timed(statistics.removeTime(), 1, operation);
  }

  private static <T extends @Nullable Object> T timed(
      SampledTimer timer, int keys, Supplier<T> operation) {
    long started = timer.start();
    T result = operation.get();
    timer.stop(started, keys);
    return result;
  }

  private void check(K key) {
    context.checkOpen();
    context.checkKey(key);
  }

  /** Copies the keys, so that the caller's set is neither probed nor changed. */
  private List<K> checked(Set<? extends K> keys) {
    context.checkOpen();
    context.checkPresent("set of keys", keys);
    List<K> all = new ArrayList<>(new LinkedHashSet<>(keys));
    all.forEach(context::checkKey);
    return all;
  }
}
