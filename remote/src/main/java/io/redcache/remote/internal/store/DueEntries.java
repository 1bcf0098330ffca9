package io.redcache.remote.internal.store;

import io.redcache.remote.internal.format.Envelope;
import io.redcache.remote.internal.format.Key;
import io.redcache.remote.internal.server.ServerCache;
import io.redcache.remote.internal.server.StoreClock;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;

/**
 * Finds the entries that are due to be reclaimed, on the nodes that need that done promptly.
 *
 * <p>A server's TTL cleans up for nothing, but reports it late or never, and knows nothing of a
 * user's clock. So a node with listeners follows every entry's deadline, and a node on a clock of
 * its own those of its own writes. When several find an entry due, the key's lock picks one, and
 * the rest hear of it as of any other change.
 */
final class DueEntries {
  private static final int BATCH = 256;

  private final ServerCache server;
  private final Envelopes envelopes;
  private final StoreClock clock;
  private final DueKeys deadlines = new DueKeys();

  /** Makes a caller of {@link #sweep} wait for the keys that another has taken. */
  private final ReentrantLock sweeping = new ReentrantLock();

  /** Whether there may be entries that the feed has not told of. */
  private final AtomicBoolean needsScan = new AtomicBoolean();

  private volatile boolean watching;

  DueEntries(ServerCache server, Envelopes envelopes, StoreClock clock) {
    this.server = server;
    this.envelopes = envelopes;
    this.clock = clock;
  }

  void watch(boolean listening) {
    if (listening && !watching) {
      rescan();
    }
    watching = listening;
    if (!listening && clock.isKeptByServer()) {
      deadlines.clear();
    }
  }

  void rescan() {
    needsScan.set(true);
  }

  void follow(Key key, long keptUntil) {
    if (watching || !clock.isKeptByServer()) {
      deadlines.add(key, keptUntil);
    }
  }

  /** A late report can make this drop the deadline of a newer write, which the TTL then covers. */
  void forget(Key key) {
    if (clock.isKeptByServer()) {
      deadlines.remove(key);
    }
  }

  /** Reports each key whose entry is due. */
  void sweep(Consumer<Key> due) {
    sweeping.lock();
    List<Key> again = new ArrayList<>();
    long now = clock.now();
    try {
      scanIfNeeded(now);
      List<Key> batch = deadlines.takeDue(now, BATCH);
      for (; !batch.isEmpty(); batch = deadlines.takeDue(now, BATCH)) {
        int checked = again.size();
        again.addAll(batch); // Nothing is lost if the server fails in the middle.
        List<Key> reported = report(batch, now, due);
        again.subList(checked, again.size()).clear();
        again.addAll(reported);
      }
    } finally {
      again.forEach(key -> follow(key, now)); // The next sweep sees whether they went.
      sweeping.unlock();
    }
  }

  private void scanIfNeeded(long now) {
    if (watching && needsScan.getAndSet(false)) {
      try {
        server.keys().forEachRemaining(key -> deadlines.add(key, now));
      } catch (RuntimeException e) {
        rescan();
        throw e;
      }
    }
  }

  private List<Key> report(List<Key> batch, long now, Consumer<Key> due) {
    List<Key> reported = new ArrayList<>();
    server
        .readAll(batch)
        .forEach(
            (key, stored) -> {
              Envelope envelope = Envelope.orNull(stored);
              if (envelope != null && envelope.keptUntil() > now) {
                follow(key, envelope.keptUntil());
              } else if (envelope != null
                  && envelopes.open(stored) != null) { // The TTL takes an unreadable one.
                due.accept(key);
                reported.add(key);
              }
            });
    return reported;
  }
}
