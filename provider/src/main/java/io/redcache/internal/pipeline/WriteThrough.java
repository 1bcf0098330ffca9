package io.redcache.internal.pipeline;

import io.redcache.internal.context.CacheContext;
import io.redcache.internal.context.KeyAndValue;
import io.redcache.internal.context.Thrown;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.cache.Cache;
import javax.cache.integration.CacheWriter;
import javax.cache.integration.CacheWriterException;
import org.jspecify.annotations.Nullable;

/** Passes edits to the cache's writer, if it has one. */
public final class WriteThrough<K, V> {
  /** The edits that a bulk call wrote, and why there are not more. */
  record BulkResult<K, V>(List<Edit<K, V>> written, @Nullable CacheWriterException failure) {}

  private final CacheContext<K, V> context;
  private final @Nullable CacheWriter<K, V> writer;

  @SuppressWarnings("unchecked") // A writer only consumes, so one of supertypes will do.
  public WriteThrough(
      CacheContext<K, V> context, @Nullable CacheWriter<? super K, ? super V> writer) {
    this.context = context;
    this.writer = (CacheWriter<K, V>) writer;
  }

  boolean isEnabled() {
    return writer != null;
  }

  void write(Edit<K, V> edit) {
    if (writer == null) {
      return;
    }
    edit.tookTime = true;
    try {
      switch (edit.action) {
        case PUT, SET -> writer.write(entryOf(edit));
        case REMOVE -> writer.delete(edit.key);
        default -> {}
      }
    } catch (Throwable e) {
      throw wrap(e);
    }
  }

  BulkResult<K, V> writeAll(List<Edit<K, V>> puts) {
    CacheWriter<K, V> target = writer;
    return target == null
        ? new BulkResult<>(puts, null)
        : this.<Cache.Entry<? extends K, ? extends V>>bulk(puts, this::entryOf, target::writeAll);
  }

  BulkResult<K, V> deleteAll(List<Edit<K, V>> removals) {
    CacheWriter<K, V> target = writer;
    return target == null
        ? new BulkResult<>(removals, null)
        : this.<K>bulk(removals, edit -> edit.key, target::deleteAll);
  }

  /** A writer that throws has left in the collection what it did not write. */
  private <T> BulkResult<K, V> bulk(
      List<Edit<K, V>> edits, Function<Edit<K, V>, T> toItem, Consumer<Collection<T>> call) {
    edits.forEach(edit -> edit.tookTime = true);
    List<T> items = edits.stream().map(toItem).toList();
    @SuppressWarnings("JdkObsolete") // Writers remove each item, which an array would shift for.
    List<T> left = new LinkedList<>(items);
    try {
      if (!left.isEmpty()) {
        call.accept(left);
      }
      return new BulkResult<>(edits, null);
    } catch (Throwable e) {
      Set<T> failed = Collections.newSetFromMap(new IdentityHashMap<>());
      failed.addAll(left);
      List<Edit<K, V>> written = new ArrayList<>();
      for (int i = 0; i < items.size(); i++) {
        if (!failed.contains(items.get(i))) {
          written.add(edits.get(i));
        }
      }
      return new BulkResult<>(written, wrap(e));
    }
  }

  private Cache.Entry<K, V> entryOf(Edit<K, V> edit) {
    return new KeyAndValue<>(edit.key, edit.newValue());
  }

  private CacheWriterException wrap(Throwable e) {
    Thrown.keepInterrupt(e);
    return e instanceof CacheWriterException own
        ? own
        : new CacheWriterException(context.about("the writer failed: " + e), e);
  }
}
