package io.redcache.lab.cache;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import javax.cache.configuration.Factory;
import javax.cache.configuration.FactoryBuilder;
import javax.cache.integration.CacheLoader;
import org.jspecify.annotations.Nullable;

/** Turns a function into a read-through loader. */
public final class Loaders {
  private Loaders() {}

  /** {@return a factory of loaders that call the function once for each key} */
  public static <K, V> Factory<CacheLoader<K, V>> of(Function<K, @Nullable V> function) {
    return new FactoryBuilder.SingletonFactory<>(
        new CacheLoader<>() {
          @Override
          public @Nullable V load(K key) {
            return function.apply(key);
          }

          @Override
          public Map<K, V> loadAll(Iterable<? extends K> keys) {
            Map<K, V> values = new HashMap<>();
            keys.forEach(key -> values.computeIfAbsent(key, function));
            return values;
          }
        });
  }
}
