package io.redcache.internal.pipeline;

import io.redcache.internal.pipeline.Edit.Action;
import io.redcache.internal.pipeline.WriteThrough.BulkResult;
import io.redcache.internal.store.Slot;
import io.redcache.internal.store.Store;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.cache.CacheException;
import javax.cache.event.CacheEntryListenerException;
import org.jspecify.annotations.Nullable;

/** Writes of many keys under their locks. A listener that fails on one key stops no other. */
final class Batches<K, V> {
  private final Store<K, V> store;
  private final Pipeline<K, V> pipeline;

  Batches(Store<K, V> store, Pipeline<K, V> pipeline) {
    this.store = store;
    this.pipeline = pipeline;
  }

  /**
   * All the keys stay locked from the writer's call until the cache has changed, so the two agree.
   */
  void together(
      Collection<? extends K> keys,
      Consumer<Edit<K, V>> operation,
      Function<List<Edit<K, V>>, BulkResult<K, V>> write) {
    Map<K, Slot> slots = store.lockAll(keys);
    try {
      List<Edit<K, V>> done = new ArrayList<>();
      List<Edit<K, V>> forWriter = new ArrayList<>();
      for (K key : keys) {
        Edit<K, V> edit = pipeline.begin(key, Objects.requireNonNull(slots.get(key)).entry());
        operation.accept(edit);
        (edit.action == Action.PURGE ? done : forWriter).add(edit);
      }
      BulkResult<K, V> result = write.apply(forWriter);
      done.addAll(result.written());
      CacheException failure =
          firstListenerFailure(
              done, edit -> pipeline.commit(Objects.requireNonNull(slots.get(edit.key)), edit));
      throwIfAny(result.failure() != null ? result.failure() : failure);
    } finally {
      slots.values().forEach(Slot::close);
    }
  }

  static <T> void oneByOne(Iterable<? extends T> items, Consumer<T> write) {
    throwIfAny(firstListenerFailure(items, write));
  }

  private static <T> @Nullable CacheException firstListenerFailure(
      Iterable<? extends T> items, Consumer<T> write) {
    CacheException first = null;
    for (T item : items) {
      try {
        write.accept(item);
      } catch (CacheEntryListenerException e) {
        first = first == null ? e : first;
      }
    }
    return first;
  }

  private static void throwIfAny(@Nullable CacheException failure) {
    if (failure != null) {
      throw failure;
    }
  }
}
