package io.redcache.internal.jcache;

import io.redcache.EntrySettings;
import io.redcache.internal.context.CacheContext;
import io.redcache.internal.load.Loader;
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
import java.util.function.Supplier;
import javax.cache.Cache;
import javax.cache.integration.CompletionListener;
import javax.cache.processor.EntryProcessor;
import javax.cache.processor.EntryProcessorResult;
import org.jspecify.annotations.Nullable;

/**
 * JCache's operations on keys. They check arguments, time calls and hand them to the {@link
 * Engine}. Only a fresh hit is answered here, with no lock and no allocation.
 */
abstract class StandardOperations<K, V> implements Cache<K, V> {
  final CacheContext<K, V> context;
  final Statistics statistics;
  final Engine<K, V> engine;
  private final Store<K, V> store;
  private final Packer<V> values;
  private final boolean hasShortPath;

  /** Open, with a short path, and with statistics off: three tests in one, for {@link #get}. */
  private volatile boolean hitsAreBare;

  StandardOperations(CacheContext<K, V> context) {
    this.context = context;
    store = context.uncheckedStore();
    values = store.values();
    statistics = context.statistics();
    engine = new Engine<>(context, UserObjects.create(context), this);
    hasShortPath = engine.expiry.ignoresReads();
  }

  @Override
  public final @Nullable V get(K key) {
    if (hitsAreBare && key != null) {
      Object packed = store.getFresh(key);
      if (packed != null) {
        return values.unpack(packed);
      }
      context.checkOpen();
      context.checkKey(key);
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
  public final Map<K, V> getAll(Set<? extends K> keys) {
    Engine.ConfiguredLoader<K, V> loader = engine.readThrough;
    if (loader != null) {
      return load(keys, loader.many());
    }
    List<K> all = copyOf(keys);
    return timed(statistics.getTime(), all.size(), () -> engine.plainReads.getAll(all));
  }

  @Override
  public final void put(K key, V value) {
    store(key, value, null);
  }

  @Override
  public final void putAll(Map<? extends K, ? extends V> entries) {
    storeAll(entries, null);
  }

  @Override
  public final void loadAll(
      Set<? extends K> keys, boolean replaceExistingValues, @Nullable CompletionListener listener) {
    List<K> all = useAll(keys);
    Engine.ConfiguredLoader<K, V> loader = engine.loader;
    if (loader != null) {
      engine.reloads.loadAll(all, replaceExistingValues, loader.many(), listener);
    } else if (listener != null) {
      listener.onCompletion();
    }
  }

  @Override
  public final boolean containsKey(K key) {
    use(key);
    return engine.exactReads.containsKey(key);
  }

  @Override
  public final Iterator<Entry<K, V>> iterator() {
    context.checkOpen();
    return engine.exactReads.iterator(this::use, this::remove);
  }

  @Override
  public final @Nullable V getAndPut(K key, V value) {
    return write(key, () -> engine.operations.getAndPut(key, value));
  }

  @Override
  public final boolean putIfAbsent(K key, V value) {
    boolean stored = write(key, () -> engine.operations.putIfAbsent(key, value));
    engine.misses.answeredOtherwise(key);
    return stored;
  }

  @Override
  public final boolean replace(K key, V oldValue, V newValue) {
    context.checkOpen();
    context.checkValue(oldValue);
    return write(key, () -> engine.operations.replace(key, oldValue, newValue));
  }

  @Override
  public final boolean replace(K key, V value) {
    return write(key, () -> engine.operations.replace(key, value));
  }

  @Override
  public final @Nullable V getAndReplace(K key, V value) {
    return write(key, () -> engine.operations.getAndReplace(key, value));
  }

  @Override
  public final boolean remove(K key) {
    return removal(key, () -> engine.removals.remove(key));
  }

  @Override
  public final boolean remove(K key, V oldValue) {
    context.checkOpen();
    context.checkValue(oldValue);
    return removal(key, () -> engine.operations.remove(key, oldValue));
  }

  @Override
  public final @Nullable V getAndRemove(K key) {
    return removal(key, () -> engine.operations.getAndRemove(key));
  }

  @Override
  public final void removeAll(Set<? extends K> keys) {
    List<K> all = useAll(keys);
    long started = statistics.removeTime().start();
    engine.removals.removeAll(all);
    statistics.removeTime().stop(started, all.size());
  }

  @Override
  public final void removeAll() {
    context.checkOpen();
    long started = statistics.removeTime().start();
    statistics.removeTime().stop(started, engine.removals.removeAll());
  }

  @Override
  public final <T> @Nullable T invoke(
      K key, EntryProcessor<K, V, T> processor, Object... arguments) {
    use(key);
    context.checkPresent("entry processor", processor);
    return engine.operations.invoke(key, processor, arguments);
  }

  @Override
  public final <T> Map<K, EntryProcessorResult<T>> invokeAll(
      Set<? extends K> keys, EntryProcessor<K, V, T> processor, Object... arguments) {
    List<K> all = useAll(keys);
    context.checkPresent("entry processor", processor);
    return engine.operations.invokeAll(all, processor, arguments);
  }

  @Override
  public final void clear() {
    context.checkOpen();
    engine.removals.clear();
  }

  /** The short path. A key of the wrong type cannot hit, so only a miss needs to check it. */
  final @Nullable V getFresh(K key) {
    context.checkOpen();
    Object packed = hasShortPath && key != null ? store.getFresh(key) : null;
    if (packed == null) {
      context.checkKey(key);
      return null;
    }
    statistics.countHit();
    return values.unpack(packed);
  }

  final Map<K, V> load(Set<? extends K> keys, Loader<K, V> loader) {
    List<K> all = copyOf(keys);
    all.forEach(this::useToLoad);
    return timed(statistics.getTime(), all.size(), () -> engine.loadingReads.getAll(all, loader));
  }

  /**
   * A put takes its thread's miss, and the re-check with it, so it need not {@link #use} the key.
   */
  final void store(K key, V value, @Nullable EntrySettings settings) {
    context.checkOpen();
    context.checkKey(key);
    long started = statistics.putTime().start();
    engine.puts.put(key, value, settings);
    statistics.putTime().stop(started, 1);
  }

  final void storeAll(Map<? extends K, ? extends V> entries, @Nullable EntrySettings settings) {
    context.checkOpen();
    context.checkPresent("map", entries);
    long started = statistics.putTime().start();
    engine.puts.putAll(entries, settings);
    statistics.putTime().stop(started, entries.size());
  }

  /**
   * Checks the key of any operation but a plain read. A refresher that does something else with its
   * key is not check-lock-check code, so this is the one place that cancels its re-check.
   */
  final void use(K key) {
    context.checkOpen();
    context.checkKey(key);
    engine.misses.cancelRecheck(key);
  }

  /** As {@link #use}, for a loading read, which answers this thread's miss in place of a put. */
  final void useToLoad(K key) {
    use(key);
    engine.misses.answeredOtherwise(key);
  }

  /** Follows the closing of the cache, or a change to whether it keeps statistics. */
  final void reviewShortPath() {
    synchronized (context) {
      hitsAreBare = hasShortPath && !context.isClosed() && !statistics.isEnabled();
    }
  }

  private @Nullable V read(K key) {
    Engine.ConfiguredLoader<K, V> loader = engine.readThrough;
    if (loader == null) {
      return engine.plainReads.get(key);
    }
    use(key);
    return engine.loadingReads.get(key, loader.one());
  }

  private <T extends @Nullable Object> T write(K key, Supplier<T> operation) {
    use(key);
    return timed(statistics.putTime(), 1, operation);
  }

  private <T extends @Nullable Object> T removal(K key, Supplier<T> operation) {
    use(key);
    return timed(statistics.removeTime(), 1, operation);
  }

  static <T extends @Nullable Object> T timed(SampledTimer timer, int keys, Supplier<T> operation) {
    long started = timer.start();
    T result = operation.get();
    timer.stop(started, keys);
    return result;
  }

  private List<K> useAll(Set<? extends K> keys) {
    List<K> all = copyOf(keys);
    all.forEach(this::use);
    return all;
  }

  /** Copies the keys, so that the caller's set is neither probed nor changed. */
  private List<K> copyOf(Set<? extends K> keys) {
    context.checkOpen();
    context.checkPresent("set of keys", keys);
    List<K> all = new ArrayList<>(new LinkedHashSet<>(keys));
    all.forEach(context::checkKey);
    return all;
  }
}
