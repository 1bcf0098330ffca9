package io.redcache.remote.internal.store;

import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Written.Status;
import io.redcache.internal.time.Nanos;
import io.redcache.remote.internal.format.Envelope;
import io.redcache.remote.internal.format.Key;
import io.redcache.remote.internal.server.Maps;
import io.redcache.remote.internal.server.Reply;
import io.redcache.remote.internal.server.Retiming;
import io.redcache.remote.internal.server.ServerCache;
import io.redcache.remote.internal.server.StoreClock;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Stores the lifetimes that reads give to entries.
 *
 * <p>A touch is put off in two cases. One that adds little to a long lifetime waits for a few
 * seconds at most, and then goes with the others in one request, so that the read costs one round
 * trip. One whose key is locked waits for the holder. Meanwhile this node's reads see the touch,
 * and other nodes see the earlier expiry.
 */
final class Touches {
  /** A touch is slight if it adds at most this fraction of the time that the entry has left. */
  private static final int SLIGHT = 16;

  /** With less time left than this, a tick could come too late. */
  private static final long LEAST_LEFT = 2 * Nanos.SECOND;

  private static final long LONGEST_DELAY = 5 * Nanos.SECOND;

  /** Past this many, slight touches are sent at once. The others are one for each locked key. */
  private static final int MOST_PENDING = 32_768;

  private static final int BATCH = 1_024;
  private static final int TRIES = 3;

  /**
   * A touch, without the value.
   *
   * @param header of the envelope that the server is thought to hold
   * @param storedExpiry that envelope's expiry
   * @param shortens whether the read brought the expiry forward
   * @param sendAt on the steady clock
   */
  @SuppressWarnings("ArrayRecordComponent") // Compared by identity.
  private record Touch(
      byte[] header, long storedExpiry, Entry times, boolean shortens, long sendAt) {
    boolean appliesTo(Envelope current) {
      long expiry = current.expiresAt();
      if (current.token() == Envelope.tokenOf(header)) {
        return shortens || times.expiresAt() >= expiry;
      }
      boolean keptLifetime =
          current.start() < current.writtenAt()
              && current.start() <= times.start()
              && expiry >= storedExpiry;
      return keptLifetime && times.expiresAt() > expiry;
    }

    Touch over(Envelope current) {
      return new Touch(current.header(), current.expiresAt(), times, shortens, sendAt);
    }

    Retiming retiming() {
      return new Retiming(header, Envelope.retimed(header, times), times.keptUntil());
    }
  }

  /** Hears of each touch that the server has taken. */
  interface Sent {
    void accept(Key key, long keptUntil);
  }

  private final ServerCache server;
  private final StoreClock clock;
  private final Sent sent;
  private final Map<Key, Touch> pending = new ConcurrentHashMap<>();

  Touches(ServerCache server, StoreClock clock, Sent sent) {
    this.server = server;
    this.clock = clock;
    this.sent = sent;
  }

  void touch(Key key, StoredEntry seen, Entry touched) {
    Envelope stored = seen.envelope();
    boolean shortens = touched.expiresAt() < seen.expiresAt();
    long left = touched.expiresAt() - clock.now();
    boolean slight =
        !shortens
            && touched.expiresAt() != Nanos.FOREVER
            && left >= LEAST_LEFT
            && touched.expiresAt() - stored.expiresAt() <= left / SLIGHT
            && pending.size() < MOST_PENDING;
    long delay = slight ? Math.min(left / SLIGHT, LONGEST_DELAY) : 0;
    Entry times = new Entry(null, touched.start(), touched.lifetime(), 0);
    Touch touch =
        new Touch(stored.header(), stored.expiresAt(), times, shortens, clock.steadyNow() + delay);
    Touch merged = pending.merge(key, touch, Touches::later);
    if (!slight) {
      try {
        send(Map.of(key, merged));
      } catch (RuntimeException e) {
        pending.remove(key, merged); // In an outage they would pile up.
        throw e;
      }
    }
  }

  /** An entry as it will be once the touch that was put off for it is made. */
  @Nullable StoredEntry seenThrough(Key key, @Nullable StoredEntry entry) {
    Touch touch = entry == null ? null : pending.get(key);
    return entry != null && touch != null && touch.appliesTo(entry.envelope())
        ? new StoredEntry(entry, touch.times())
        : entry;
  }

  /** Precedes a write, whose condition the server would judge by an expiry that has been moved. */
  void beforeWrite(Key key, long now) {
    Touch touch = pending.get(key);
    if (touch != null && now >= touch.storedExpiry()) {
      send(Map.of(key, touch));
    }
  }

  /** Sends a key's touch if only its lock held it up. */
  void afterUnlock(Key key) {
    Touch touch = pending.get(key);
    if (touch != null && clock.steadyNow() - touch.sendAt() >= 0) {
      send(Map.of(key, touch));
    }
  }

  /** Called at every tick. */
  void sendDue() {
    long now = clock.steadyNow();
    boolean crowded = pending.size() > MOST_PENDING / 2;
    sendEach(touch -> crowded || now - touch.sendAt() >= 0);
  }

  void sendAll() {
    sendEach(touch -> true);
  }

  private void sendEach(Predicate<Touch> due) {
    Map<Key, Touch> batch = new HashMap<>();
    pending.forEach(
        (key, touch) -> {
          if (due.test(touch)) {
            batch.put(key, touch);
          }
          if (batch.size() == BATCH) {
            send(batch);
            batch.clear();
          }
        });
    send(batch);
  }

  /** Sends pending touches. Those that meet a lock, or one change after another, stay pending. */
  private void send(Map<Key, Touch> touches) {
    Map<Key, Touch> left = touches;
    for (int tries = 0; tries < TRIES && !left.isEmpty(); tries++) {
      Map<Key, Reply> unmade = server.retimeAll(Maps.transform(left, Touch::retiming));
      Map<Key, Touch> again = new HashMap<>();
      left.forEach(
          (key, touch) -> {
            Reply reply = unmade.get(key);
            Envelope current = reply == null ? null : Envelope.orNull(reply.found());
            if (reply == null) {
              sent.accept(key, touch.times().keptUntil());
            }
            if (current != null && touch.appliesTo(current)) {
              again.put(key, touch.over(current));
            } else if (reply == null || reply.status() != Status.LOCKED) {
              pending.remove(key, touches.get(key));
            }
          });
      left = again;
    }
  }

  private static Touch later(Touch first, Touch second) {
    boolean sameWrite = Envelope.tokenOf(first.header()) == Envelope.tokenOf(second.header());
    boolean overtaken =
        sameWrite && !second.shortens() && first.times().expiresAt() > second.times().expiresAt();
    Touch kept = overtaken ? first : second;
    long sendAt = first.sendAt() - second.sendAt() < 0 ? first.sendAt() : second.sendAt();
    return new Touch(kept.header(), kept.storedExpiry(), kept.times(), kept.shortens(), sendAt);
  }
}
