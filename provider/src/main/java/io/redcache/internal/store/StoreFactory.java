package io.redcache.internal.store;

import io.redcache.RedCacheConfiguration;
import io.redcache.internal.statistics.Statistics;
import io.redcache.internal.time.Background;
import java.net.URI;
import java.util.Properties;

/** Creates the stores of one manager, and owns whatever they share. */
public interface StoreFactory extends AutoCloseable {

  /**
   * What a factory knows of its manager.
   *
   * @param properties the manager's properties, over them the {@code redcache.} settings from every
   *     source
   * @param expectsOutages whether those settings let any cache carry on while its store is down
   */
  record Context(
      URI uri,
      ClassLoader classLoader,
      Properties properties,
      Background background,
      boolean expectsOutages) {
    public Context(URI uri, ClassLoader classLoader, Properties properties, Background background) {
      this(uri, classLoader, properties, background, false);
    }
  }

  /**
   * Creates a cache's store, or attaches to it if it is shared. The store counts its own evictions
   * and unreadable entries.
   *
   * @throws UnsupportedOperationException if the store cannot do what the configuration asks
   */
  <K, V> Store<K, V> create(
      String cacheName, RedCacheConfiguration<K, V> configuration, Statistics statistics);

  /** Deletes whatever outlives a closed store of that name. */
  void destroy(String cacheName);

  /** Answers at once, from what is already known. */
  default StoreStatus status() {
    return new StoreStatus("local", true);
  }

  @Override
  void close();
}
