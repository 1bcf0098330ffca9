package io.redcache.internal.jcache;

import io.redcache.CacheInspection;
import io.redcache.EntrySettings;
import io.redcache.KeyInspection;
import io.redcache.RedCache;
import io.redcache.RedCacheConfiguration;
import io.redcache.RedCacheStatistics;
import io.redcache.internal.context.CacheContext;
import io.redcache.internal.context.Unwrap;
import io.redcache.internal.load.Loader;
import io.redcache.internal.management.Beans;
import io.redcache.internal.management.Control;
import io.redcache.internal.read.PlainReads;
import io.redcache.internal.refresh.Miss;
import io.redcache.internal.refresh.Misses;
import io.redcache.internal.settings.Resolution;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import javax.cache.CacheManager;
import javax.cache.configuration.CacheEntryListenerConfiguration;
import javax.cache.configuration.Configuration;
import org.jspecify.annotations.Nullable;

/** The cache that users hold: what RedCache adds to the standard operations, and its lifecycle. */
public final class CacheFacade<K, V> extends StandardOperations<K, V> implements RedCache<K, V> {
  private final Manager manager;
  private final Beans beans;
  private final Control<K, V> control;

  CacheFacade(Manager manager, CacheContext<K, V> context, Resolution<K, V> settings) {
    super(context);
    this.manager = manager;
    beans = new Beans(manager.getURI(), context.name(), statistics, this);
    control = new Control<>(context, settings, manager::status);
  }

  @Override
  public @Nullable V get(K key, Function<? super K, ? extends @Nullable V> loader) {
    context.checkPresent("loader", loader);
    long started = statistics.getTime().start();
    V value = getFresh(key);
    // The loader is wrapped only now, so that a hit allocates nothing.
    return value != null ? hit(value, started) : loadMissed(key, Loader.single(loader), started);
  }

  @Override
  public @Nullable V get(
      K key, Function<? super K, ? extends @Nullable V> loader, EntrySettings settings) {
    context.checkPresent("loader", loader);
    return load(key, with(Loader.<K, V>single(loader), settings));
  }

  @Override
  public Map<K, V> getAll(
      Set<? extends K> keys,
      Function<? super Set<K>, ? extends Map<? extends K, ? extends V>> loader) {
    context.checkPresent("loader", loader);
    return load(keys, Loader.<K, V>bulk(loader));
  }

  @Override
  public Map<K, V> getAll(
      Set<? extends K> keys,
      Function<? super Set<K>, ? extends Map<? extends K, ? extends V>> loader,
      EntrySettings settings) {
    context.checkPresent("loader", loader);
    return load(keys, with(Loader.<K, V>bulk(loader), settings));
  }

  @Override
  public CompletableFuture<@Nullable V> getAsync(K key) {
    Engine.ConfiguredLoader<K, V> loader = engine.readThrough;
    if (loader != null) {
      return loadAsync(key, loader.one());
    }
    V value = getFresh(key);
    if (value != null) {
      return CompletableFuture.completedFuture(value);
    }
    use(key);
    return engine
        .plainReads
        .getAsync(key, Misses.Answerer.ANY_THREAD)
        .thenApply(PlainReads.Answer::value);
  }

  @Override
  public CompletableFuture<@Nullable V> getAsync(
      K key, Function<? super K, ? extends CompletionStage<? extends @Nullable V>> loader) {
    context.checkPresent("loader", loader);
    return loadAsync(key, Loader.async(loader));
  }

  @Override
  public CompletableFuture<@Nullable V> getAsync(
      K key,
      Function<? super K, ? extends CompletionStage<? extends @Nullable V>> loader,
      EntrySettings settings) {
    context.checkPresent("loader", loader);
    return loadAsync(key, with(Loader.<K, V>async(loader), settings));
  }

  @Override
  public void put(K key, V value, EntrySettings settings) {
    context.checkPresent("settings", settings);
    store(key, value, settings);
  }

  @Override
  public void putAll(Map<? extends K, ? extends V> entries, EntrySettings settings) {
    context.checkPresent("settings", settings);
    storeAll(entries, settings);
  }

  @Override
  public void release(K key) {
    giveUp(key, null);
  }

  @Override
  public void release(K key, Throwable failure) {
    context.checkPresent("failure", failure);
    giveUp(key, failure);
  }

  @Override
  public void expire(K key) {
    use(key);
    engine.removals.expire(key);
  }

  @Override
  public void removeTagged(String tag) {
    mark(tag, true);
  }

  @Override
  public void expireTagged(String tag) {
    mark(tag, false);
  }

  @Override
  public CompletableFuture<@Nullable V> refresh(K key) {
    use(key);
    Engine.ConfiguredLoader<K, V> loader = engine.loader;
    if (loader == null) {
      throw new IllegalStateException(
          context.about("refresh needs a loader; configure one with setCacheLoaderFactory"));
    }
    return engine.reloads.refresh(key, loader.one());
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
    return context.store().size();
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
    return Unwrap.as(type, type == FrameworkCache.class ? new FrameworkCache<>(this) : this);
  }

  @Override
  public boolean isClosed() {
    return context.isClosed();
  }

  @Override
  public void close() {
    if (context.markClosed()) {
      reviewShortPath();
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
    reviewShortPath();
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

  @Nullable V load(K key, Loader<K, V> loader) {
    long started = statistics.getTime().start();
    V value = getFresh(key);
    return value != null ? hit(value, started) : loadMissed(key, loader, started);
  }

  CompletableFuture<@Nullable V> loadAsync(K key, Loader<K, V> loader) {
    V value = getFresh(key);
    if (value != null) {
      return CompletableFuture.completedFuture(value);
    }
    useToLoad(key);
    return engine.asyncReads.get(key, loader);
  }

  private V hit(V value, long started) {
    statistics.getTime().stop(started, 1);
    return value;
  }

  private @Nullable V loadMissed(K key, Loader<K, V> loader, long started) {
    useToLoad(key);
    V value = engine.loadingReads.get(key, loader);
    statistics.getTime().stop(started, 1);
    return value;
  }

  private Loader<K, V> with(Loader<K, V> loader, EntrySettings settings) {
    context.checkPresent("settings", settings);
    return loader.with(value -> settings);
  }

  /**
   * It does not refuse a closed cache, since in a finally block that would hide the real failure.
   */
  private void giveUp(K key, @Nullable Throwable failure) {
    context.checkKey(key);
    Miss<K> miss = engine.misses.take(key);
    if (miss != null) {
      engine.misses.release(miss, failure);
    }
  }

  private void mark(String tag, boolean removes) {
    context.checkOpen();
    // A text that no entry can have as a tag is refused in the same words.
    context.marks().mark(EntrySettings.defaults().withTags(tag).getTags().get(0), removes);
    engine.reclaimer.marked();
  }
}
