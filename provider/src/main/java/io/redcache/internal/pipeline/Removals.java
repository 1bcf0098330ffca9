package io.redcache.internal.pipeline;

import io.redcache.internal.context.CacheContext;
import io.redcache.internal.pipeline.Edit.Action;
import io.redcache.internal.refresh.Misses;
import io.redcache.internal.statistics.Counter;
import io.redcache.internal.statistics.Statistics;
import io.redcache.internal.store.Condition;
import io.redcache.internal.store.Store;
import io.redcache.internal.store.Write;
import io.redcache.internal.store.Written;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** The removals that do not look at the value, of one key or of many. */
public final class Removals<K, V> {
  /** How many keys {@code removeAll()} locks and hands to the writer at once. */
  private static final int BATCH = 1_000;

  private final Statistics statistics;
  private final Store<K, V> store;
  private final Pipeline<K, V> pipeline;
  private final Misses<K> misses;
  private final Batches<K, V> batches;
  private final WriteThrough<K, V> writer;

  public Removals(
      CacheContext<K, V> context,
      Pipeline<K, V> pipeline,
      Misses<K> misses,
      WriteThrough<K, V> writer) {
    statistics = context.statistics();
    this.pipeline = pipeline;
    this.misses = misses;
    this.writer = writer;
    store = context.store();
    batches = new Batches<>(store, pipeline);
  }

  public boolean remove(K key) {
    Written written = pipeline.removesWithoutLock() ? store.write(key, deletion()) : Written.LOCKED;
    return finish(key, written);
  }

  public void expire(K key) {
    pipeline.exclusively(store, key, edit -> edit.action = Action.EXPIRE);
  }

  public void removeAll(Collection<? extends K> keys) {
    remove(keys, Edit::remove);
  }

  /** Removes every entry, and returns about how many keys that took. */
  public int removeAll() {

    OptionalLong removed =
        pipeline.removesWithoutLock()
            ? store.removeAll(statistics.isEnabled())
            : OptionalLong.empty();
    if (removed.isPresent()) {
      misses.cleared();
      statistics.add(Counter.REMOVALS, removed.getAsLong());
      return (int) Math.min(Integer.MAX_VALUE, removed.getAsLong());
    }
    store.endLeases();
    store.removeUnreadableKeys();
    AtomicInteger count = new AtomicInteger();
    Batches.<List<K>>oneByOne(
        this::keysInBatches,
        batch -> {
          count.addAndGet(batch.size());
          remove(batch, Removals::removeIfLive);
        });
    return count.get();
  }

  public void clear() {
    store.clear();
    misses.cleared();
  }

  /** The caller did not name this key, so an expired copy is no reason to delete its record. */
  private static void removeIfLive(Edit<?, ?> edit) {
    if (edit.exists()) {
      edit.remove();
    } else {
      edit.purge();
    }
  }

  private void remove(Collection<? extends K> keys, Consumer<Edit<K, V>> removal) {
    if (writer.isEnabled()) {
      batches.together(keys, removal, writer::deleteAll);
      return;
    }
    Map<K, Write> writes = new LinkedHashMap<>();
    if (pipeline.removesWithoutLock()) {
      Write deletion = deletion();
      keys.forEach(key -> writes.put(key, deletion));
    }
    Map<K, Written> results = writes.isEmpty() ? Map.of() : store.writeAll(writes);
    Batches.<K>oneByOne(keys, key -> finish(key, results.getOrDefault(key, Written.LOCKED)));
  }

  /** Counts a deletion that was made, or makes it the longer way. Says whether a value went. */
  private boolean finish(K key, Written written) {
    if (written.wasMade()) {
      pipeline.madeBlindly(key, written, Action.REMOVE);
      return written.status() == Written.Status.OVER_LIVE;
    }
    Function<Edit<K, V>, Boolean> removal =
        edit -> {
          edit.remove();
          return edit.exists();
        };
    return written.status() == Written.Status.REFUSED
        ? pipeline.applyTo(written.found(), store, key, removal)
        : pipeline.exclusively(store, key, removal);
  }

  private Write deletion() {
    return new Write(Condition.ROUTINE, null, false, store.now());
  }

  private Iterator<List<K>> keysInBatches() {
    Iterator<K> keys = store.keysToRemove();
    return Stream.generate(() -> nextBatch(keys)).takeWhile(batch -> !batch.isEmpty()).iterator();
  }

  private List<K> nextBatch(Iterator<K> keys) {
    List<K> batch = new ArrayList<>();
    while (batch.size() < BATCH && keys.hasNext()) {
      batch.add(keys.next());
    }
    return batch;
  }
}
