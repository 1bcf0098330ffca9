package io.redcache.internal.read;

import io.redcache.internal.context.CacheContext;
import io.redcache.internal.context.KeyAndValue;
import io.redcache.internal.expiry.Expiry;
import io.redcache.internal.store.Entry;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.function.Consumer;
import javax.cache.Cache;
import org.jspecify.annotations.Nullable;

/** The reads that see exactly what the specification says, in every mode. */
public final class ExactReads<K, V> {
  private final CacheContext<K, V> context;
  private final Expiry<K> expiry;

  public ExactReads(CacheContext<K, V> context, Expiry<K> expiry) {
    this.context = context;
    this.expiry = expiry;
  }

  public boolean containsKey(K key) {
    return live(key) != null;
  }

  /**
   * Takes who hears of each key that is returned, and the removal that the iterator's {@code
   * remove} stands for.
   */
  public Iterator<Cache.Entry<K, V>> iterator(Consumer<K> use, Consumer<K> removal) {
    return new Entries(context.store().keyIterator(), use, removal);
  }

  private @Nullable Entry live(K key) {
    Entry entry = context.store().peek(key);
    return entry != null && entry.isLive(context.store().now()) ? entry : null;
  }

  private final class Entries implements Iterator<Cache.Entry<K, V>> {
    private final Iterator<K> keys;
    private final Consumer<K> use;
    private final Consumer<K> removal;
    private @Nullable K nextKey;
    private @Nullable Entry nextEntry;
    private @Nullable K lastKey;

    Entries(Iterator<K> keys, Consumer<K> use, Consumer<K> removal) {
      this.keys = keys;
      this.use = use;
      this.removal = removal;
    }

    @Override
    public boolean hasNext() {
      while (nextEntry == null && keys.hasNext()) {
        nextKey = keys.next();
        nextEntry = live(nextKey);
      }
      return nextEntry != null;
    }

    @Override
    public Cache.Entry<K, V> next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      K key = Objects.requireNonNull(nextKey);
      Entry entry = Objects.requireNonNull(nextEntry);
      nextEntry = null;
      lastKey = key;
      use.accept(key);
      expiry.access(key, entry, context.store().now());
      context.statistics().countHit();
      return new KeyAndValue<>(context.store().keys().copy(key), context.valueOf(entry));
    }

    @Override
    public void remove() {
      K key = lastKey;
      if (key == null) {
        throw new IllegalStateException(context.about("call next before each remove"));
      }
      lastKey = null;
      removal.accept(key);
    }
  }
}
