package io.redcache.internal.pipeline;

import io.redcache.internal.context.CacheContext;
import io.redcache.internal.context.Thrown;
import io.redcache.internal.pipeline.Edit.Action;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import javax.cache.CacheException;
import javax.cache.processor.EntryProcessor;
import javax.cache.processor.EntryProcessorException;
import javax.cache.processor.EntryProcessorResult;
import org.jspecify.annotations.Nullable;

/**
 * What each of JCache's single-key writes does to an entry. Values are packed before the key is
 * locked, so one that cannot be stored changes nothing.
 */
public final class Operations<K, V> {
  private final CacheContext<K, V> context;
  private final Pipeline<K, V> pipeline;
  private final @Nullable Function<K, @Nullable V> readThrough;

  /** Takes the loader that entry processors read through, if they do. */
  public Operations(
      CacheContext<K, V> context,
      Pipeline<K, V> pipeline,
      @Nullable Function<K, @Nullable V> readThrough) {
    this.context = context;
    this.pipeline = pipeline;
    this.readThrough = readThrough;
  }

  public void put(K key, V value) {
    pipeline.put(key, value, context.pack(value));
  }

  public @Nullable V getAndPut(K key, V value) {
    Object packed = context.pack(value);
    return pipeline.<@Nullable V>apply(
        key,
        edit -> {
          edit.store(Action.SET, value, packed);
          return edit.lookUp() ? edit.oldValue() : null;
        });
  }

  public boolean putIfAbsent(K key, V value) {
    Object packed = context.pack(value);
    return pipeline.apply(key, edit -> setIf(!edit.lookUp(), edit, value, packed));
  }

  public boolean replace(K key, V value) {
    Object packed = context.pack(value);
    return pipeline.apply(key, edit -> setIf(edit.lookUp(), edit, value, packed));
  }

  public boolean replace(K key, V expected, V value) {
    Object packed = context.pack(value);
    return pipeline.apply(key, edit -> setIf(edit.matches(expected), edit, value, packed));
  }

  public @Nullable V getAndReplace(K key, V value) {
    Object packed = context.pack(value);
    return pipeline.<@Nullable V>apply(
        key, edit -> setIf(edit.lookUp(), edit, value, packed) ? edit.oldValue() : null);
  }

  public boolean remove(K key) {
    return pipeline.apply(
        key,
        edit -> {
          edit.remove();
          return edit.exists();
        });
  }

  public boolean remove(K key, V expected) {
    return pipeline.apply(
        key,
        edit -> {
          boolean matches = edit.matches(expected);
          if (matches) {
            edit.remove();
          } else if (!edit.exists()) {
            edit.purge();
          }
          return matches;
        });
  }

  public @Nullable V getAndRemove(K key) {
    return pipeline.<@Nullable V>apply(
        key,
        edit -> {
          edit.remove();
          return edit.lookUp() ? edit.oldValue() : null;
        });
  }

  public <T> @Nullable T invoke(K key, EntryProcessor<K, V, T> processor, Object... arguments) {
    return pipeline.<@Nullable T>apply(
        key,
        edit -> {
          edit.lookUp();
          edit.tookTime = true;
          ProcessorEntry<K, V> entry = new ProcessorEntry<>(context, edit, readThrough);
          T result;
          try {
            result = processor.process(entry, arguments);
          } catch (EntryProcessorException e) {
            throw e;
          } catch (Exception e) {
            Thrown.keepInterrupt(e);
            throw new EntryProcessorException(e);
          }
          entry.finish();
          return result;
        });
  }

  /** A failure on one key is that key's result, and the others go on. */
  public <T> Map<K, EntryProcessorResult<T>> invokeAll(
      List<K> keys, EntryProcessor<K, V, T> processor, Object... arguments) {
    Map<K, EntryProcessorResult<T>> results = new HashMap<>();
    for (K key : keys) {
      try {
        T result = invoke(key, processor, arguments);
        if (result != null) {
          results.put(key, () -> result);
        }
      } catch (CacheException e) {
        results.put(
            key,
            () -> {
              throw e instanceof EntryProcessorException own ? own : new EntryProcessorException(e);
            });
      }
    }
    return results;
  }

  private boolean setIf(boolean condition, Edit<K, V> edit, V value, Object packed) {
    if (condition) {
      edit.store(Action.SET, value, packed);
    }
    return condition;
  }
}
