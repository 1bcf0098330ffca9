package io.redcache.internal.pipeline;

import io.redcache.internal.context.CacheContext;
import io.redcache.internal.context.Thrown;
import io.redcache.internal.pipeline.Edit.Action;
import io.redcache.internal.store.Condition;
import io.redcache.internal.store.Store;
import io.redcache.internal.store.Write;
import io.redcache.internal.store.Written;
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
 * What each of JCache's atomic operations does to an entry. Values are packed before the key is
 * read, so one that cannot be stored changes nothing.
 */
public final class Operations<K, V> {
  private final CacheContext<K, V> context;
  private final Store<K, V> store;
  private final Pipeline<K, V> pipeline;
  private final @Nullable Function<K, @Nullable V> readThrough;

  /** Takes the loader that entry processors read through, if they do. */
  public Operations(
      CacheContext<K, V> context,
      Pipeline<K, V> pipeline,
      @Nullable Function<K, @Nullable V> readThrough) {
    this.context = context;
    this.pipeline = pipeline;
    store = context.store().atomic();
    this.readThrough = readThrough;
  }

  public @Nullable V getAndPut(K key, V value) {
    Object packed = context.pack(value);
    return pipeline.<@Nullable V>apply(
        store,
        key,
        edit -> {
          edit.store(Action.SET, value, packed);
          return edit.lookUp() ? edit.oldValue() : null;
        });
  }

  public boolean putIfAbsent(K key, V value) {
    Object packed = context.pack(value);
    return guessing(key, null, edit -> setIf(!edit.lookUp(), edit, value, packed));
  }

  public boolean replace(K key, V value) {
    Object packed = context.pack(value);
    Function<Edit<K, V>, Boolean> operation = edit -> setIf(edit.lookUp(), edit, value, packed);
    return guesses()
        ? guess(key, packed, new Condition.Holds(null), operation)
        : pipeline.apply(store, key, operation);
  }

  public boolean replace(K key, V expected, V value) {
    Object packed = context.pack(value);
    return guessing(key, expected, edit -> setIf(edit.matches(expected), edit, value, packed));
  }

  public @Nullable V getAndReplace(K key, V value) {
    Object packed = context.pack(value);
    return pipeline.<@Nullable V>apply(
        store, key, edit -> setIf(edit.lookUp(), edit, value, packed) ? edit.oldValue() : null);
  }

  public boolean remove(K key, V expected) {
    return guessing(
        key,
        expected,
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
        store,
        key,
        edit -> {
          edit.remove();
          return edit.lookUp() ? edit.oldValue() : null;
        });
  }

  public <T> @Nullable T invoke(K key, EntryProcessor<K, V, T> processor, Object... arguments) {
    return pipeline.<@Nullable T>exclusively(
        store,
        key,
        edit -> {
          edit.lookUp();
          edit.tookTime = true;
          edit.derived = true;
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

  /**
   * Saves a shared store's read, by first trying the operation on the entry that would let it
   * succeed.
   *
   * @param expected the value to guess, or null to guess that there is none
   */
  private boolean guessing(K key, @Nullable V expected, Function<Edit<K, V>, Boolean> operation) {
    if (!guesses()) {
      return pipeline.apply(store, key, operation);
    }
    Object packed = expected == null ? null : packIfPossible(expected);
    return guess(
        key, packed, packed == null ? Condition.ABSENT : new Condition.Holds(packed), operation);
  }

  private boolean guesses() {
    return store.isShared()
        && !store.prefersLocks()
        && pipeline.writesWithoutLock()
        && pipeline.lifetimes().allowsGuessing();
  }

  /** Tries an operation on a fresh entry with a value, or on none, if the key meets a condition. */
  private boolean guess(
      K key,
      @Nullable Object packed,
      Condition condition,
      Function<Edit<K, V>, Boolean> operation) {
    Edit<K, V> edit =
        pipeline.begin(
            key, packed == null ? null : pipeline.lifetimes().anyFresh(packed, store.now()));
    Write write = operation.apply(edit) ? pipeline.propose(edit, condition) : null;
    if (write == null) {
      return pipeline.apply(store, key, operation);
    }
    Written written = store.write(key, write);
    if (written.wasMade()) {
      pipeline.made(edit, written);
      return true;
    }
    return written.status() == Written.Status.LOCKED
        ? pipeline.exclusively(store, key, operation)
        : pipeline.applyTo(written.found(), store, key, operation);
  }

  /** A value that cannot be stored may still equal one that is. */
  private @Nullable Object packIfPossible(V value) {
    try {
      return context.pack(value);
    } catch (CacheException unstorable) {
      return null;
    }
  }

  private boolean setIf(boolean condition, Edit<K, V> edit, V value, Object packed) {
    if (condition) {
      edit.store(Action.SET, value, packed);
    }
    return condition;
  }
}
