package io.redcache.remote.internal.store;

import io.redcache.internal.time.Nanos;
import io.redcache.remote.internal.format.Key;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;

/**
 * When to look at each key next. A key keeps its earliest deadline, so reports may come in any
 * order: looking too soon only finds the true deadline.
 */
final class DueKeys {
  private record Deadline(long at, Key key) {}

  private final Map<Key, Deadline> byKey = new HashMap<>();
  private final NavigableSet<Deadline> inOrder =
      new TreeSet<>(Comparator.comparingLong(Deadline::at).thenComparing(Deadline::key));

  synchronized void add(Key key, long at) {
    Deadline known = byKey.get(key);
    if (at < (known == null ? Nanos.FOREVER : known.at())) {
      remove(key);
      Deadline deadline = new Deadline(at, key);
      byKey.put(key, deadline);
      inOrder.add(deadline);
    }
  }

  synchronized void remove(Key key) {
    Deadline known = byKey.remove(key);
    if (known != null) {
      inOrder.remove(known);
    }
  }

  /** Removes and returns up to {@code limit} keys whose deadline has come. */
  synchronized List<Key> takeDue(long now, int limit) {
    List<Key> due = new ArrayList<>();
    while (due.size() < limit && !inOrder.isEmpty() && inOrder.first().at() <= now) {
      Key key = inOrder.first().key();
      remove(key);
      due.add(key);
    }
    return due;
  }

  synchronized void clear() {
    byKey.clear();
    inOrder.clear();
  }
}
