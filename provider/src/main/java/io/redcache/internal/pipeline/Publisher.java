package io.redcache.internal.pipeline;

import io.redcache.internal.context.CacheContext;
import io.redcache.internal.pipeline.Edit.Action;
import io.redcache.internal.refresh.Misses;
import io.redcache.internal.store.Condition;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Lifetime;
import io.redcache.internal.store.Slot;
import io.redcache.internal.store.Store;
import io.redcache.internal.store.Write;
import io.redcache.internal.store.Written;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Stores the results of loads, each unless a write or removal has ended its lease. */
public final class Publisher<K, V> {
  private final CacheContext<K, V> context;
  private final Store<K, V> store;
  private final Pipeline<K, V> pipeline;
  private final Misses<K> misses;

  public Publisher(CacheContext<K, V> context, Pipeline<K, V> pipeline, Misses<K> misses) {
    this.context = context;
    this.pipeline = pipeline;
    this.misses = misses;
    store = context.store();
  }

  /** Publishes one load, and waits for its key's lock if it must. */
  public void publish(Loaded<K, V> loaded) {
    if (pipeline.loadsWithoutLock()) {
      Edit<K, V> edit = describe(loaded, loaded.attempt.seen());
      Write write = pipeline.propose(edit, condition(loaded));
      settle(loaded, edit, write == null ? null : store.write(loaded.key, write));
    }
    if (!loaded.done) {
      publishLocked(loaded, true);
    }
  }

  /** Publishes in one step of the store whatever needs no lock. The rest is left undone. */
  public void publishAtOnce(List<Loaded<K, V>> batch) {
    if (batch.isEmpty() || !pipeline.loadsWithoutLock()) {
      return;
    }
    List<Edit<K, V>> edits = new ArrayList<>();
    Map<K, Write> writes = new LinkedHashMap<>();
    for (Loaded<K, V> loaded : batch) {
      Edit<K, V> edit = describe(loaded, loaded.attempt.seen());
      edits.add(edit);
      writes.computeIfAbsent(loaded.key, unused -> pipeline.propose(edit, condition(loaded)));
    }
    Map<K, Written> results = store.writeAll(writes);
    for (int i = 0; i < batch.size(); i++) {
      settle(batch.get(i), edits.get(i), results.get(batch.get(i).key));
    }
  }

  /** Publishes under the key's lock. It is left undone if that is taken and we must not wait. */
  public void publishLocked(Loaded<K, V> loaded, boolean wait) {
    try (Slot slot = wait ? store.lock(loaded.key) : store.tryLock(loaded.key)) {
      if (slot == null) {
        return;
      }
      Entry entry = slot.entry();
      if (condition(loaded).isMetBy(store.lease(loaded.key, entry))) {
        Edit<K, V> edit = describe(loaded, entry);
        pipeline.commit(slot, edit);
        published(loaded, edit);
      } else {
        beaten(loaded);
      }
      loaded.done = true;
    }
  }

  private Edit<K, V> describe(Loaded<K, V> loaded, @Nullable Entry entry) {
    Edit<K, V> edit = pipeline.begin(loaded.key, entry);
    edit.store(Action.LOAD, loaded.value, loaded.packed);
    edit.settings = loaded.settings;
    edit.attempt = loaded.attempt;
    edit.madeSince = loaded.attempt;
    edit.renews = loaded.lease.renews();
    return edit;
  }

  private void settle(Loaded<K, V> loaded, Edit<K, V> edit, @Nullable Written written) {
    loaded.done = written != null && written.status() != Written.Status.LOCKED;
    if (written != null && written.wasMade()) {
      pipeline.made(edit, written);
      published(loaded, edit);
    } else if (loaded.done) {
      beaten(loaded);
    }
  }

  private void published(Loaded<K, V> loaded, Edit<K, V> edit) {
    misses.measured(loaded.attempt, edit.now);
    loaded.outdated =
        edit.result != null
            ? context.marks().reach(edit.result)
            : wasMarkedSince(loaded) && reachesAbsence(edit);
  }

  /** Only storing a load tells its tags, so any mark since it began may be one of them. */
  private void beaten(Loaded<K, V> loaded) {
    loaded.outdated = wasMarkedSince(loaded);
  }

  private boolean wasMarkedSince(Loaded<K, V> loaded) {
    return context.marks().position().sequence() != loaded.attempt.marks().sequence();
  }

  private boolean reachesAbsence(Edit<K, V> edit) {
    return context.marks().reach(Entry.of(null, edit.now, Lifetime.ETERNAL, 0, edit.tags(null)));
  }

  private static Condition.Leased condition(Loaded<?, ?> loaded) {
    return new Condition.Leased(loaded.lease, loaded.attempt.seen());
  }
}
