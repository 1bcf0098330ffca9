package io.redcache.internal.local;

import io.redcache.RedCacheConfiguration;
import io.redcache.Weigher;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Packer;
import io.redcache.internal.time.Nanos;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/**
 * Makes a cache's nodes, and weighs their entries if it has a budget.
 *
 * <p>An entry is weighed after it has been stored, when a writer may already have changed the
 * backend. So a weigher that fails does not fail the write, which would leave the old value in
 * place: the new one is evicted at once, and the failure is logged.
 */
final class Scales<K, V> {
  private static final System.Logger LOG = System.getLogger("io.redcache");
  private static final long BETWEEN_WARNINGS = 60 * Nanos.SECOND;

  private final String cacheName;
  private final Packer<K> keys;
  private final Packer<V> values;
  private final @Nullable Weigher<? super K, ? super V> weigher;
  private final boolean countsBytes;
  private final boolean byValue;
  private final AtomicLong quietUntil = new AtomicLong(System.nanoTime());

  Scales(String cacheName, RedCacheConfiguration<K, V> configuration) {
    this.cacheName = cacheName;
    weigher = configuration.getWeigher().orElse(null);
    countsBytes = configuration.getMaximumBytes().isPresent();
    byValue = configuration.isStoreByValue();
    keys = byValue ? ByValue.forKeys(cacheName) : new ByReference<>(cacheName);
    Packer<V> packer = byValue ? ByValue.forValues(cacheName) : new ByReference<>(cacheName);
    values =
        countsBytes && !byValue ? onlyKnownSizes(packer, configuration.getValueType()) : packer;
  }

  Packer<K> keys() {
    return keys;
  }

  Packer<V> values() {
    return values;
  }

  boolean weighs() {
    return countsBytes || weigher != null;
  }

  /**
   * The limit that a configuration sets, or zero for none.
   *
   * @throws UnsupportedOperationException if it is not in this cache's units
   */
  long limitOf(RedCacheConfiguration<K, V> configuration) {
    long size = configuration.getMaximumSize().orElse(0);
    long weight = configuration.getMaximumWeight().orElse(0);
    long bytes = configuration.getMaximumBytes().orElse(0);
    long limit = countsBytes ? bytes : weigher != null ? weight : size;
    if (LongStream.of(size, weight, bytes).filter(set -> set > 0).count() > (limit > 0 ? 1 : 0)) {
      String own = countsBytes ? "max-bytes" : weigher != null ? "maximumWeight" : "max-size";
      throw new UnsupportedOperationException(
          "Cache '%s' can be bounded only by %s, because entries are weighed as they are written; set that alone, or create the cache again with another kind of limit"
              .formatted(cacheName, own));
    }
    return limit;
  }

  /** Makes a node for a key of the caller's. */
  Node newNode(K key) {
    K own = keys.copy(key);
    return weighs() ? new WeighedNode(own, Table.hash(own)) : new Node(own, Table.hash(own));
  }

  @SuppressWarnings("unchecked") // Every node in the table comes from newNode.
  K keyOf(Node node) {
    return (K) node.key;
  }

  /**
   * Notes the weight of a node's new entry. Each weighs at least one, so their number is bounded.
   */
  void weigh(Node node, @Nullable Entry entry) {
    if (entry != null && node instanceof WeighedNode weighed) {
      weighed.weight = weightOf(keyOf(node), entry.value());
    }
  }

  private int weightOf(K key, @Nullable Object packed) {
    try {
      if (weigher == null) {
        return Bytes.of(key, packed, byValue);
      }
      int weight = packed == null ? 0 : weigher.weigh(keys.copy(key), values.unpack(packed));
      if (weight >= 0) {
        return Math.max(1, weight);
      }
      warn("returned " + weight, null);
    } catch (Throwable e) {
      if (e instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      warn("failed", e);
    }
    return WeighedNode.UNKNOWN;
  }

  private void warn(String outcome, @Nullable Throwable cause) {
    long now = System.nanoTime();
    long until = quietUntil.get();
    if (now - until >= 0 && quietUntil.compareAndSet(until, now + BETWEEN_WARNINGS)) {
      LOG.log(
          System.Logger.Level.WARNING,
          "Cache '%s': the weigher %s, so the entry is not kept; make the one given to setMaximumWeight return zero or more for every entry"
              .formatted(cacheName, outcome),
          cause);
    }
  }

  /** Refuses a value of unknown size before anything has been done with it. */
  private Packer<V> onlyKnownSizes(Packer<V> packer, Class<V> type) {
    if (!type.isAssignableFrom(String.class) && !type.isAssignableFrom(byte[].class)) {
      throw new UnsupportedOperationException(unknownSize(type));
    }
    return new Packer<>() {
      @Override
      public Object pack(V value) {
        if (!Bytes.isKnown(value)) {
          throw new CacheException(unknownSize(value.getClass()));
        }
        return packer.pack(value);
      }

      @Override
      public V unpack(Object packed) {
        return packer.unpack(packed);
      }
    };
  }

  private String unknownSize(Class<?> type) {
    return "Cache '%s': max-bytes cannot tell the size of a %s that is stored by reference; store by value, or call setMaximumWeight with a Weigher"
        .formatted(cacheName, type.getTypeName());
  }
}
