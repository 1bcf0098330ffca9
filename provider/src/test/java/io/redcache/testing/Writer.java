package io.redcache.testing;

import io.redcache.RedCacheConfiguration;
import java.util.Collection;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.cache.Cache;
import javax.cache.integration.CacheWriter;
import org.jspecify.annotations.Nullable;

/** A system of record that refuses the keys it is told to. */
public final class Writer implements CacheWriter<String, String> {
  private final Map<String, String> records = new ConcurrentHashMap<>();
  private final Set<String> refused = ConcurrentHashMap.newKeySet();
  private final AtomicInteger calls = new AtomicInteger();
  private volatile Runnable afterChange = () -> {};

  public RedCacheConfiguration<String, String> behind(RedCacheConfiguration<String, String> cache) {
    return cache.setWriteThrough(true).setCacheWriterFactory(() -> this);
  }

  public Map<String, String> records() {
    return records;
  }

  public int calls() {
    return calls.get();
  }

  public void refuse(String key) {
    refused.add(key);
  }

  public void accept(String key) {
    refused.remove(key);
  }

  public void afterEachChange(Runnable action) {
    afterChange = action;
  }

  @Override
  public void write(Cache.Entry<? extends String, ? extends String> entry) {
    change(entry.getKey(), entry.getValue());
  }

  @Override
  public void delete(Object key) {
    change((String) key, null);
  }

  @Override
  public void writeAll(Collection<Cache.Entry<? extends String, ? extends String>> entries) {
    changeAll(entries, Cache.Entry::getKey, this::write);
  }

  @Override
  public void deleteAll(Collection<?> keys) {
    changeAll(keys, key -> key, this::delete);
  }

  /** Leaves the failures in the collection, as the specification asks. */
  private <T> void changeAll(Collection<T> items, Function<T, Object> keyOf, Consumer<T> change) {
    for (Iterator<T> iterator = items.iterator(); iterator.hasNext(); ) {
      T item = iterator.next();
      if (!refused.contains(keyOf.apply(item))) {
        change.accept(item);
        iterator.remove();
      }
    }
    if (!items.isEmpty()) {
      throw new Source.Outage();
    }
  }

  private void change(String key, @Nullable String value) {
    calls.incrementAndGet();
    if (refused.contains(key)) {
      throw new Source.Outage();
    }
    records.compute(key, (k, before) -> value);
    afterChange.run();
  }
}
