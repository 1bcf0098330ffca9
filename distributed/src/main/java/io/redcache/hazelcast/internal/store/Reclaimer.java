package io.redcache.hazelcast.internal.store;

import io.redcache.remote.internal.format.Envelope;
import io.redcache.remote.internal.format.Key;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds the entries that are due to be reclaimed, on the nodes that need that done promptly.
 *
 * <p>Hazelcast's TTL cleans up for nothing, but reports it a minute or more late, and knows nothing
 * of an injected clock. So a node with listeners follows every entry's deadline, and a node on an
 * injected clock those of its own writes. When several find an entry due, the key's lock picks one,
 * and the rest hear of it as of any other change.
 */
final class Reclaimer {
  private static final int BATCH = 256;

  private final Entries entries;
  private final StoreClock clock;
  private final Deadlines deadlines = new Deadlines();

  /** Makes a caller of {@link #sweep} wait for the keys that another has taken. */
  private final ReentrantLock sweeping = new ReentrantLock();

  private volatile boolean watching;

  /** The attachment on which the entries that were there before our events have been listed. */
  private volatile @Nullable Object scanned;

  Reclaimer(Entries entries, StoreClock clock) {
    this.entries = entries;
    this.clock = clock;
  }

  void watch(boolean listening) {
    watching = listening;
    if (!listening) {
      scanned = null;
      if (!clock.isInjected()) {
        deadlines.clear();
      }
    }
  }

  void follow(Key key, long keptUntil) {
    if (watching || clock.isInjected()) {
      deadlines.add(key, keptUntil);
    }
  }

  void forget(Key key) {
    if (!clock.isInjected()) { // Or a late event could erase the deadline of a newer write here.
      deadlines.remove(key);
    }
  }

  /** Reports each key whose entry is due. */
  void sweep(Consumer<Key> due) {
    sweeping.lock();
    List<Key> again = new ArrayList<>();
    long now = clock.now();
    try {
      Object attachment = entries.map().attach();
      if (watching && !attachment.equals(scanned)) {
        entries.map().keys().forEach(key -> deadlines.add(key, now));
        scanned = attachment;
      }
      List<Key> batch = deadlines.takeDue(now, BATCH);
      for (; !batch.isEmpty(); batch = deadlines.takeDue(now, BATCH)) {
        int checked = again.size();
        again.addAll(batch); // Nothing is lost if the cluster fails in the middle.
        List<Key> reported = report(batch, now, due);
        again.subList(checked, again.size()).clear();
        again.addAll(reported);
      }
    } finally {
      again.forEach(key -> follow(key, now)); // The next sweep sees whether they went.
      sweeping.unlock();
    }
  }

  private List<Key> report(List<Key> batch, long now, Consumer<Key> due) {
    List<Key> reported = new ArrayList<>();
    for (Map.Entry<Key, Object> found : entries.map().readAll(batch).entrySet()) {
      Envelope envelope = Entries.envelopeOf(found.getValue());
      if (envelope == null) {
        continue;
      }
      long keptUntil = new StoredEntry(envelope, null).keptUntil();
      if (keptUntil > now) {
        follow(found.getKey(), keptUntil);
      } else if (entries.open(found.getValue()) != null) { // The TTL takes an unreadable one.
        due.accept(found.getKey());
        reported.add(found.getKey());
      }
    }
    return reported;
  }
}
