package io.redcache.testing;

import io.redcache.RedCache;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Every way in which an application gets a value that may have to be computed. */
public enum Read {
  GET_THEN_PUT,
  GET_ALL_THEN_PUT_ALL,
  READ_THROUGH,
  READ_THROUGH_ALL,
  READ_THROUGH_ASYNC,
  LOADER,
  BULK_LOADER,
  ASYNC_LOADER;

  /** Whether the cache runs the load. */
  public boolean isLoading() {
    return this != GET_THEN_PUT && this != GET_ALL_THEN_PUT_ALL;
  }

  public boolean isReadThrough() {
    return this == READ_THROUGH || this == READ_THROUGH_ALL || this == READ_THROUGH_ASYNC;
  }

  public @Nullable String from(RedCache<String, String> cache, Source source, String key) {
    return switch (this) {
      case GET_THEN_PUT -> orCompute(cache.get(key), source, key, value -> cache.put(key, value));
      case GET_ALL_THEN_PUT_ALL ->
          orCompute(
              cache.getAll(Set.of(key)).get(key),
              source,
              key,
              value -> cache.putAll(Map.of(key, value)));
      case READ_THROUGH -> cache.get(key);
      case READ_THROUGH_ALL -> cache.getAll(Set.of(key)).get(key);
      case READ_THROUGH_ASYNC -> Call.resultOf(cache.getAsync(key));
      case LOADER -> cache.get(key, source::load);
      case BULK_LOADER -> cache.getAll(Set.of(key), source::loadAll).get(key);
      case ASYNC_LOADER ->
          Call.resultOf(
              cache.getAsync(
                  key, k -> CompletableFuture.supplyAsync(() -> source.load(k), Call::run)));
    };
  }

  private static String orCompute(
      @Nullable String cached, Source source, String key, Consumer<String> put) {
    if (cached != null) {
      return cached;
    }
    String computed = source.load(key);
    put.accept(computed);
    return computed;
  }
}
