package io.redcache.internal.pipeline;

import io.redcache.internal.context.CacheContext;
import io.redcache.internal.pipeline.Edit.Action;
import io.redcache.internal.pipeline.WriteThrough.Outcome;
import io.redcache.internal.store.Slot;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.cache.event.CacheEntryListenerException;
import org.jspecify.annotations.Nullable;

/**
 * JCache's writes of many keys. With a writer, all the keys stay locked from its call until the
 * cache has changed, so that the two cannot end up disagreeing. Without one, they go one by one.
 */
public final class BulkOperations<K, V> {
  /** How many keys {@code removeAll()} locks and hands to the writer at once. */
  private static final int REMOVAL_BATCH = 1_000;

  private record Packed<V>(V value, Object form) {}

  private final CacheContext<K, V> context;
  private final Pipeline<K, V> pipeline;
  private final WriteThrough<K, V> writer;

  public BulkOperations(
      CacheContext<K, V> context, Pipeline<K, V> pipeline, WriteThrough<K, V> writer) {
    this.context = context;
    this.pipeline = pipeline;
    this.writer = writer;
  }

  public void putAll(Map<? extends K, ? extends V> entries) {
    Map<K, Packed<V>> all = new LinkedHashMap<>();
    entries.forEach(
        (key, value) -> {
          context.checkKey(key);
          all.put(context.store().keys().copy(key), new Packed<>(value, context.pack(value)));
        });
    ListenerFailures failures = new ListenerFailures();
    if (writer.isEnabled()) {
      together(
          all.keySet(),
          edit -> {
            Packed<V> packed = Objects.requireNonNull(all.get(edit.key));
            edit.store(Action.PUT, packed.value(), packed.form());
          },
          writer::writeAll,
          failures);
    } else {
      all.forEach((key, v) -> failures.defer(() -> pipeline.put(key, v.value(), v.form())));
    }
    failures.throwFirst();
  }

  public void removeAll(Collection<? extends K> keys) {
    ListenerFailures failures = new ListenerFailures();
    remove(keys, Edit::remove, failures);
    failures.throwFirst();
  }

  /** Removes every entry, and returns how many keys that took. */
  public int removeAll() {
    context.store().endLeases();
    ListenerFailures failures = new ListenerFailures();
    int count = 0;
    for (Iterator<K> keys = context.store().keyIterator(); keys.hasNext(); ) {
      List<K> batch = new ArrayList<>();
      while (keys.hasNext() && batch.size() < REMOVAL_BATCH) {
        batch.add(keys.next());
      }
      remove(batch, BulkOperations::removeIfLive, failures);
      count += batch.size();
    }
    failures.throwFirst();
    return count;
  }

  /** The caller did not name this key, so an expired copy is no reason to delete its record. */
  private static void removeIfLive(Edit<?, ?> edit) {
    if (edit.exists()) {
      edit.remove();
    } else {
      edit.purge();
    }
  }

  private void remove(
      Collection<? extends K> keys, Consumer<Edit<K, V>> removal, ListenerFailures failures) {
    if (writer.isEnabled()) {
      together(keys, removal, writer::deleteAll, failures);
    } else {
      keys.forEach(key -> together(List.of(key), removal, writer::deleteAll, failures));
    }
  }

  private void together(
      Collection<? extends K> keys,
      Consumer<Edit<K, V>> operation,
      Function<List<Edit<K, V>>, Outcome<K, V>> write,
      ListenerFailures failures) {
    Map<K, Slot> slots = context.store().lockAll(keys);
    try {
      List<Edit<K, V>> done = new ArrayList<>();
      List<Edit<K, V>> forWriter = new ArrayList<>();
      for (K key : keys) {
        Edit<K, V> edit = pipeline.begin(key, Objects.requireNonNull(slots.get(key)));
        operation.accept(edit);
        (edit.action == Action.PURGE ? done : forWriter).add(edit);
      }
      Outcome<K, V> outcome = write.apply(forWriter);
      done.addAll(outcome.written());
      for (Edit<K, V> edit : done) {
        failures.defer(() -> pipeline.commit(Objects.requireNonNull(slots.get(edit.key)), edit));
      }
      if (outcome.failure() != null) {
        throw outcome.failure();
      }
    } finally {
      slots.values().forEach(Slot::close);
    }
  }

  /** Keeps a listener's failure on one key from stopping the keys after it. */
  private static final class ListenerFailures {
    private @Nullable CacheEntryListenerException first;

    void defer(Runnable write) {
      try {
        write.run();
      } catch (CacheEntryListenerException e) {
        first = first == null ? e : first;
      }
    }

    void throwFirst() {
      if (first != null) {
        throw first;
      }
    }
  }
}
