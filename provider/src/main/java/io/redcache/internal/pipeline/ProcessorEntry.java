package io.redcache.internal.pipeline;

import io.redcache.internal.context.CacheContext;
import io.redcache.internal.context.Unwrap;
import io.redcache.internal.pipeline.Edit.Action;
import java.util.function.Function;
import javax.cache.processor.MutableEntry;
import org.jspecify.annotations.Nullable;

/** What an entry processor works on. Only the net effect of its calls reaches the edit. */
final class ProcessorEntry<K, V> implements MutableEntry<K, V> {
  private final CacheContext<K, V> context;
  private final Edit<K, V> edit;
  private final @Nullable Function<K, @Nullable V> readThrough;

  /** The value as the processor sees it, once it has read, set or removed it. */
  private @Nullable V value;

  private boolean valueKnown;
  private boolean loaded;

  ProcessorEntry(
      CacheContext<K, V> context, Edit<K, V> edit, @Nullable Function<K, @Nullable V> readThrough) {
    this.context = context;
    this.edit = edit;
    this.readThrough = readThrough;
  }

  @Override
  public K getKey() {
    return edit.key;
  }

  @Override
  public boolean exists() {
    return valueKnown ? value != null : edit.exists();
  }

  @Override
  public @Nullable V getValue() {
    if (valueKnown) {
      return value;
    }
    if (edit.exists()) {
      value = edit.oldValue();
      edit.action = Action.ACCESS;
    } else if (readThrough != null) {
      V found = readThrough.apply(edit.key);
      if (found != null) {
        // Packed now, so that what the processor does to its copy is not stored.
        edit.store(Action.LOAD, found, context.pack(found));
        loaded = true;
      }
      value = found;
    }
    valueKnown = true;
    return value;
  }

  @Override
  public void setValue(V newValue) {
    context.checkValue(newValue);
    value = newValue;
    valueKnown = true;
    edit.action = Action.SET;
  }

  @Override
  public void remove() {
    // The writer never heard of a value that this processor made up and then took back.
    if (edit.action == Action.SET && !edit.exists() && !loaded) {
      edit.purge();
    } else {
      edit.remove();
    }
    value = null;
    valueKnown = true;
  }

  @Override
  public <T> T unwrap(Class<T> type) {
    return Unwrap.as(type, this);
  }

  void finish() {
    if (edit.action == Action.SET && value != null) {
      edit.store(Action.SET, value, context.pack(value));
    }
  }
}
