package io.redcache;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import javax.cache.Cache;
import javax.cache.integration.CacheLoaderException;
import org.jspecify.annotations.Nullable;

/**
 * What RedCache adds to {@link Cache}. Get one from {@code cache.unwrap(RedCache.class)}, or with
 * its types from {@link #of}.
 *
 * <p>All loading reads of a key share one load, read-through included. While there is a value to
 * serve, only the refresher waits, and it gets that value if its load fails. With no value, the
 * others wait for the load and share its result or its failure. A write or removal beats a load in
 * flight. Loaded values do not go to the cache's writer.
 *
 * <p>A future's callbacks may run on the thread that ends its load, so keep them short. Loaders
 * whose futures wait for each other are not detected, and only a hard timeout ends them.
 *
 * <p>Later releases may add methods, so do not implement this interface.
 *
 * @param <K> the type of keys
 * @param <V> the type of values
 */
public interface RedCache<K, V> extends Cache<K, V> {

  /**
   * Unwraps a cache and keeps its types.
   *
   * @param <K> the type of keys
   * @param <V> the type of values
   * @param cache a cache from a RedCache provider
   * @return the same cache
   * @throws IllegalArgumentException if another provider made the cache
   */
  @SuppressWarnings("unchecked") // A cache unwraps to itself.
  static <K, V> RedCache<K, V> of(Cache<K, V> cache) {
    return cache.unwrap(RedCache.class);
  }

  /**
   * Reads a value, loading it if it is absent or this caller is elected to refresh it.
   *
   * @param key the key
   * @param loader computes the value, or null if there is none
   * @return the value, or null if there is none
   * @throws CacheLoaderException if the load fails and there is no value to serve
   */
  @Nullable V get(K key, Function<? super K, ? extends @Nullable V> loader);

  /**
   * Reads several values, with one call of the loader for all those that this caller must load.
   *
   * @param keys the keys
   * @param loader computes values, leaving out the keys that have none
   * @return the keys that have a value, with their values
   * @throws CacheLoaderException if a load fails and there is no value to serve
   */
  Map<K, V> getAll(
      Set<? extends K> keys,
      Function<? super Set<K>, ? extends Map<? extends K, ? extends V>> loader);

  /**
   * Reads a value as {@link #get(Object)} does, but never waits for a load or a cold key. A
   * read-through load runs on the {@linkplain RedCacheConfiguration#setRefreshExecutor refresh
   * executor}.
   *
   * @param key the key
   * @return the value, null on a miss, or a {@link CacheLoaderException}
   */
  CompletableFuture<@Nullable V> getAsync(K key);

  /**
   * Reads a value as {@link #get(Object, Function)} does, with a loader that does not block.
   * Cancelling the result leaves the load running for its other callers.
   *
   * @param key the key
   * @param loader starts computing the value, normally on the calling thread
   * @return the value, null if there is none, or a {@link CacheLoaderException}
   */
  CompletableFuture<@Nullable V> getAsync(
      K key, Function<? super K, ? extends CompletionStage<? extends @Nullable V>> loader);

  /**
   * Reloads an entry on the refresh executor, whatever its age, and starts a new lifetime. Reads go
   * on getting the old value meanwhile. If a load of the key is in flight, this shares it, so after
   * changing the system of record use {@link #remove(Object)} instead.
   *
   * @param key the key
   * @return the new value, null if there is none, or a {@link CacheLoaderException}
   * @throws IllegalStateException if the cache has no {@code CacheLoader}
   */
  CompletableFuture<@Nullable V> refresh(K key);

  /**
   * As {@link #get(Object, Function)}, with settings for the value if this call loads it.
   *
   * @param key the key
   * @param loader computes the value, or null if there is none
   * @param settings these beat the entry policy's and the cache's, and their tags add up
   * @return the value, or null if there is none
   */
  @Nullable V get(K key, Function<? super K, ? extends @Nullable V> loader, EntrySettings settings);

  /**
   * As {@link #getAll(Set, Function)}, with settings for the values that this call loads.
   *
   * @param keys the keys
   * @param loader computes values, leaving out the keys that have none
   * @param settings these beat the entry policy's and the cache's, and their tags add up
   * @return the keys that have a value, with their values
   */
  Map<K, V> getAll(
      Set<? extends K> keys,
      Function<? super Set<K>, ? extends Map<? extends K, ? extends V>> loader,
      EntrySettings settings);

  /**
   * As {@link #getAsync(Object, Function)}, with settings for the value if this call loads it.
   *
   * @param key the key
   * @param loader starts computing the value
   * @param settings these beat the entry policy's and the cache's, and their tags add up
   * @return the value, null if there is none, or a {@link CacheLoaderException}
   */
  CompletableFuture<@Nullable V> getAsync(
      K key,
      Function<? super K, ? extends CompletionStage<? extends @Nullable V>> loader,
      EntrySettings settings);

  /**
   * As {@link #put(Object, Object)}, with settings for this value.
   *
   * @param key the key
   * @param value the value
   * @param settings these beat the entry policy's and the cache's, and their tags add up
   */
  void put(K key, V value, EntrySettings settings);

  /**
   * As {@link #putAll(Map)}, with settings for these values.
   *
   * @param entries the keys and values
   * @param settings these beat the entry policy's and the cache's, and their tags add up
   */
  void putAll(Map<? extends K, ? extends V> entries, EntrySettings settings);

  /**
   * Gives up this thread's miss, which it will not answer with a {@code put}. Callers that wait for
   * it miss at once, and for a second nobody waits on the key. This does nothing once the miss is
   * answered, or if it took no lease, so it fits a {@code finally} block.
   *
   * @param key the key that was missed
   */
  void release(K key);

  /**
   * Gives up this thread's miss because its load failed. Callers that wait for it get the old value
   * if that may be served, and otherwise a {@link CacheLoaderException}. This does nothing once the
   * miss is answered, or if it took no lease.
   *
   * @param key the key that was missed
   * @param failure the cause that waiters in this JVM get
   */
  void release(K key, Throwable failure);

  /**
   * Makes an entry expire now, and beats a load in flight. Within the stale bound one caller
   * refreshes it while the others get the old value. It calls no writer.
   *
   * @param key the key
   */
  void expire(K key);

  /**
   * Removes every entry that has a tag, in a time that does not depend on their number, and beats
   * loads in flight. Like {@link #clear()}, it calls no writer and fires no event. Other nodes stop
   * serving the entries within a second.
   *
   * @param tag a tag, as given to {@link EntrySettings#withTags}
   */
  void removeTagged(String tag);

  /**
   * As {@link #expire} for every entry that has a tag, at the cost of {@link #removeTagged}.
   *
   * @param tag a tag, as given to {@link EntrySettings#withTags}
   */
  void expireTagged(String tag);

  /** {@return a snapshot of the counters, which advance only while statistics are enabled} */
  RedCacheStatistics statistics();

  /** {@return the number of entries held, including stale ones and cached absences} */
  long estimatedSize();

  /**
   * Reclaims expired entries now, on this thread. The cache does so by itself several times a
   * second; call this in a test after moving a {@link TimeSource}.
   */
  void cleanUp();

  /**
   * {@return the store, the settings in force and the counters, without a call to a shared store}
   */
  CacheInspection inspect();

  /**
   * Looks at one key. This is not a read: it counts nothing, loads nothing and extends nothing.
   *
   * @param key the key
   * @return its age, phase, lease and last load time
   */
  KeyInspection inspect(K key);

  /**
   * Changes settings of this cache in this JVM, until it is closed: all of them, or none. They beat
   * every other source. A size limit and {@code mode=off} apply at once. Otherwise an entry that is
   * already stored keeps its times until it is written again.
   *
   * @param changes values as in a settings file, for any of {@code ttl}, {@code mode}, {@code
   *     threshold}, {@code max-stale}, {@code stale-on-error}, {@code max-size} and {@code
   *     max-bytes}
   * @throws IllegalArgumentException if a key or value is wrong, or settings would contradict each
   *     other
   * @throws UnsupportedOperationException if the store cannot change its size limit
   */
  void reconfigure(Map<String, String> changes);
}
