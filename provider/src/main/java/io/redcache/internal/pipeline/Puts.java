package io.redcache.internal.pipeline;

import io.redcache.EntrySettings;
import io.redcache.internal.context.CacheContext;
import io.redcache.internal.expiry.Attempt;
import io.redcache.internal.expiry.Lifetimes;
import io.redcache.internal.pipeline.Edit.Action;
import io.redcache.internal.pipeline.WriteThrough.BulkResult;
import io.redcache.internal.refresh.Miss;
import io.redcache.internal.refresh.Misses;
import io.redcache.internal.store.Condition;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Store;
import io.redcache.internal.store.Write;
import io.redcache.internal.store.Written;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javax.cache.integration.CacheWriterException;
import org.jspecify.annotations.Nullable;

/**
 * Stores what callers put. Where no user code runs, a put first tries one write that needs no read:
 * on the lease of the miss that it answers, or on the guess that the entry is routine.
 */
public final class Puts<K, V> {
  /** A first try. It has no edit if the put is as plain as can be. */
  private record Try<K, V>(Write write, @Nullable Edit<K, V> edit) {}

  private final CacheContext<K, V> context;
  private final Store<K, V> store;
  private final Pipeline<K, V> pipeline;
  private final Misses<K> misses;
  private final Batches<K, V> batches;
  private final WriteThrough<K, V> writer;

  public Puts(
      CacheContext<K, V> context,
      Pipeline<K, V> pipeline,
      Misses<K> misses,
      WriteThrough<K, V> writer) {
    this.context = context;
    this.pipeline = pipeline;
    this.misses = misses;
    this.writer = writer;
    store = context.store();
    batches = new Batches<>(store, pipeline);
  }

  public void put(K key, V value, @Nullable EntrySettings settings) {
    Object packed = context.pack(value);
    Miss<K> miss = misses.take(key);
    if (miss == null && settings == null && isPlain(key)) {
      putPlain(key, value, packed);
      return;
    }
    try {
      put(prepare(key, value, packed, settings, miss));
    } catch (CacheWriterException e) {
      misses.restore(miss);
      throw e;
    }
  }

  /** A put that answers a miss that a framework has kept. */
  public void answer(K key, V value, @Nullable EntrySettings settings, @Nullable Miss<K> miss) {
    put(prepare(key, value, context.pack(value), settings, miss));
  }

  public void putAll(Map<? extends K, ? extends V> entries, @Nullable EntrySettings settings) {
    // Everything is packed first, so that a value that cannot be stored changes nothing.
    Map<K, Put<K, V>> puts = new LinkedHashMap<>();
    entries.forEach(
        (key, value) -> {
          context.checkKey(key);
          K own = store.keys().copy(key);
          puts.put(own, new Put<>(own, value, context.pack(value), settings, null, null));
        });
    puts.replaceAll(
        (key, put) -> prepare(key, put.value(), put.packed(), settings, misses.take(key)));
    if (writer.isEnabled()) {
      batches.together(
          puts.keySet(),
          edit -> describeLocked(Objects.requireNonNull(puts.get(edit.key)), edit),
          edits -> writeAll(edits, puts));
    } else if (pipeline.writesWithoutLock()) {
      putAllWithoutLock(puts);
    } else {
      Batches.oneByOne(puts.values(), this::putLocked);
    }
  }

  private boolean isPlain(K key) {
    return !store.prefersLocks()
        && pipeline.writesWithoutLock()
        && pipeline.lifetimes().allowsGuessing()
        && misses.timed(key) == null;
  }

  /** Most puts answer no miss and succeed at once, and then need not be described. */
  private void putPlain(K key, V value, Object packed) {
    misses.put(key, false);
    Written written = store.write(key, pipeline.lifetimes().routinePut(packed, store.now()));
    if (written.wasMade()) {
      pipeline.madeBlindly(key, written, Action.PUT);
    } else {
      finish(new Put<>(key, value, packed, null, null, null), null, written);
    }
  }

  private Put<K, V> prepare(
      K key, V value, Object packed, @Nullable EntrySettings settings, @Nullable Miss<K> miss) {
    Attempt attempt = miss != null ? miss.attempt() : misses.timed(key);
    if (miss != null) {
      misses.loaded(miss, store.now());
    }
    misses.put(key, attempt != null);
    return new Put<>(key, value, packed, settings, miss, attempt);
  }

  private void put(Put<K, V> put) {
    if (!pipeline.writesWithoutLock()) {
      putLocked(put);
      return;
    }
    Try<K, V> first = withoutReading(put);
    finish(put, first, first == null ? null : store.write(put.key(), first.write()));
  }

  private BulkResult<K, V> writeAll(List<Edit<K, V>> edits, Map<K, Put<K, V>> puts) {
    BulkResult<K, V> result = writer.writeAll(edits);
    if (result.failure() != null) {
      Map<K, Put<K, V>> refused = new HashMap<>(puts);
      result.written().forEach(edit -> refused.remove(edit.key));
      refused.values().forEach(put -> misses.restore(put.miss()));
    }
    return result;
  }

  private void putAllWithoutLock(Map<K, Put<K, V>> puts) {
    Map<K, Try<K, V>> tries = new HashMap<>();
    puts.forEach((key, put) -> tries.computeIfAbsent(key, unused -> withoutReading(put)));
    List<K> unknown = puts.keySet().stream().filter(key -> !tries.containsKey(key)).toList();
    Map<K, Entry> read = unknown.isEmpty() ? Map.of() : store.peekAll(unknown);
    for (K key : unknown) {
      Put<K, V> put = Objects.requireNonNull(puts.get(key));
      Entry entry = read.get(key);
      if (!put.isGuarded()) {
        tries.computeIfAbsent(
            key,
            unused -> propose(put, pipeline.begin(key, entry), new Condition.Unchanged(entry)));
      }
    }
    Map<K, Write> writes = new LinkedHashMap<>();
    puts.keySet().forEach(key -> writes.computeIfAbsent(key, unused -> writeOf(tries.get(key))));
    Map<K, Written> results = store.writeAll(writes);
    puts.forEach((key, put) -> finish(put, tries.get(key), results.get(key)));
  }

  /** Null if the entry must be read first. */
  private @Nullable Try<K, V> withoutReading(Put<K, V> put) {
    Condition.Leased unbeaten = put.unbeaten();
    if (unbeaten != null) {
      Edit<K, V> edit = pipeline.begin(put.key(), unbeaten.seen());
      edit.renews = unbeaten.lease().renews();
      return propose(put, edit, unbeaten);
    }
    Lifetimes<K, V> lifetimes = pipeline.lifetimes();
    EntrySettings settings = put.settings();
    if (put.attempt() != null || !lifetimes.allowsGuessing() || misses.mustReadFirst(put.key())) {
      return null;
    } else if (settings == null) {
      return new Try<>(lifetimes.routinePut(put.packed(), store.now()), null);
    }
    return lifetimes.ignoresOldEntry(settings)
        ? propose(put, pipeline.begin(put.key(), null), Condition.ROUTINE)
        : null;
  }

  private @Nullable Try<K, V> propose(Put<K, V> put, Edit<K, V> edit, Condition condition) {
    put.describe(edit);
    Write write = pipeline.propose(edit, condition);
    return write == null ? null : new Try<>(write, edit);
  }

  /** Counts a first try that was made, and otherwise makes the put the longer way. */
  private void finish(Put<K, V> put, @Nullable Try<K, V> first, @Nullable Written written) {
    if (first != null && written != null && written.wasMade()) {
      Edit<K, V> edit = first.edit();
      if (edit == null) {
        pipeline.madeBlindly(put.key(), written, Action.PUT);
      } else {
        pipeline.made(edit, written);
      }
    } else if (put.isGuarded()
        || store.prefersLocks()
        || (written != null && written.status() == Written.Status.LOCKED)) {
      putLocked(put);
    } else {
      pipeline.applyTo(
          written != null ? written.found() : store.peek(put.key()),
          store,
          put.key(),
          put::describe);
    }
  }

  private void putLocked(Put<K, V> put) {
    pipeline.exclusively(store, put.key(), edit -> describeLocked(put, edit));
  }

  private boolean describeLocked(Put<K, V> put, Edit<K, V> edit) {
    Condition.Leased unbeaten = put.isGuarded() ? put.unbeaten() : null;
    if (unbeaten != null && !unbeaten.isMetBy(store.lease(put.key(), edit.found))) {
      edit.overtaken = put.miss();
    }
    return put.describe(edit);
  }

  private static @Nullable Write writeOf(@Nullable Try<?, ?> first) {
    return first == null ? null : first.write();
  }
}
