package io.redcache.remote.internal.store;

import io.redcache.internal.store.Condition;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Lease;
import io.redcache.internal.store.Slot;
import io.redcache.internal.store.Write;
import io.redcache.internal.store.Written;
import io.redcache.internal.store.Written.Status;
import io.redcache.remote.internal.format.Envelope;
import io.redcache.remote.internal.format.Key;
import io.redcache.remote.internal.server.Change;
import io.redcache.remote.internal.server.Change.Requires;
import io.redcache.remote.internal.server.Maps;
import io.redcache.remote.internal.server.Reply;
import io.redcache.remote.internal.server.ServerCache;
import java.util.HashMap;
import java.util.Map;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/** Makes one cache's writes, in one step or under a lock, and tells whoever follows them. */
final class SharedWrites {
  private final ServerCache server;
  private final Envelopes envelopes;
  private final Touches touches;
  private final Leases leases;
  private final Changes changes;
  private final HeldKeys held;

  SharedWrites(
      ServerCache server, Envelopes envelopes, Touches touches, Leases leases, Changes changes) {
    this.server = server;
    this.envelopes = envelopes;
    this.touches = touches;
    this.leases = leases;
    this.changes = changes;
    held = new HeldKeys(server);
  }

  HeldKeys held() {
    return held;
  }

  Map<Key, Written> writeAll(Map<Key, Write> writes) {
    Map<Key, Written> results = new HashMap<>();
    Map<Key, Change> sending = new HashMap<>();
    writes.forEach(
        (key, write) -> {
          if (held.isHeldOnThisNode(key)) {
            results.put(key, Written.LOCKED);
          } else if (write.next() == null && changes.isWatching()) {
            results.put(key, removeUnderLock(key, write));
          } else {
            touches.beforeWrite(key, write.now());
            sending.put(key, envelopes.changeFor(write));
          }
        });
    Map<Key, Change> overUnreadable = new HashMap<>();
    send(sending)
        .forEach(
            (key, reply) -> {
              Written written = writtenOf(key, reply);
              results.put(key, written);
              long token = Envelope.tokenOf(reply.found());
              if (token != Envelope.ABSENT
                  && written.found() == null
                  && Maps.answer(writes, key).accepts(null, null)) {
                // To the caller it is absent, but the server knows it by its token.
                overUnreadable.put(key, Maps.answer(sending, key).replacing(token));
              }
            });
    send(overUnreadable)
        .forEach(
            (key, reply) ->
                results.put(key, reply.wasMade() ? Written.OVER_NOTHING : writtenOf(key, reply)));
    return results;
  }

  Slot lock(Key key) {
    return new HeldSlot(held.lock(key));
  }

  @Nullable Slot tryLock(Key key) {
    HeldKeys.Hold hold = held.tryLock(key);
    return hold == null ? null : new HeldSlot(hold);
  }

  /** A node with listeners must know which write it removes, to tell the report from others. */
  private Written removeUnderLock(Key key, Write write) {
    try (Slot slot = tryLock(key)) {
      if (slot == null) {
        return Written.LOCKED;
      }
      Entry current = slot.entry();
      Lease lease =
          write.condition() instanceof Condition.Leased ? leases.find(key, current) : null;
      if (!write.accepts(current, lease)) {
        return Written.refused(current);
      }
      slot.write(null, write.now());
      return Written.over(current, write.now());
    }
  }

  private Map<Key, Reply> send(Map<Key, Change> sending) {
    if (sending.isEmpty()) {
      return Map.of();
    }
    long sentAt = System.nanoTime();
    Map<Key, Reply> replies;
    try {
      replies = server.writeAll(sending);
    } finally {
      sending.forEach(this::afterSending);
    }
    replies.forEach(
        (key, reply) -> {
          Change change = Maps.answer(sending, key);
          if (reply.wasMade()) {
            leases.afterWrite(key, sentAt);
          } else if (reply.status() == Status.REFUSED && change.requires() == Requires.LEASE) {
            leases.abandon(key, change.operand());
          }
        });
    return replies;
  }

  private void afterSending(Key key, Change change) {
    if (change.next() == null) {
      changes.invalidated(key);
    } else {
      changes.storedHere(key, change.keptUntil());
      server.afterWrite();
    }
  }

  private Written writtenOf(Key key, Reply reply) {
    return new Written(reply.status(), touches.seenThrough(key, envelopes.open(reply.found())));
  }

  private final class HeldSlot implements Slot {
    private final HeldKeys.Hold hold;
    private boolean closed;

    HeldSlot(HeldKeys.Hold hold) {
      this.hold = hold;
    }

    @Override
    public @Nullable Entry entry() {
      byte[] stored = hold.lock.entry();
      if (stored != hold.decodedFrom) {
        holds(envelopes.open(stored));
      }
      return touches.seenThrough(hold.key, hold.entry);
    }

    @Override
    public void write(@Nullable Entry next, long now) {
      long token = Envelope.tokenOf(hold.lock.entry());
      StoredEntry stamped = next == null ? null : envelopes.stamp(next, hold.entry, now);
      Change change = Envelopes.replacing(token, stamped, now);
      if (next == null) {
        changes.removingHere(token);
      }
      long sentAt = System.nanoTime();
      try {
        hold.lock.write(change);
      } finally {
        afterSending(hold.key, change);
      }
      holds(stamped);
      leases.afterWrite(hold.key, sentAt);
    }

    @Override
    public void reclaim(long now) {
      changes.removingHere(Envelope.tokenOf(hold.lock.entry()));
      try {
        hold.lock.reclaim(now);
      } finally {
        changes.invalidated(hold.key);
      }
      holds(null);
    }

    @Override
    public void close() {
      if (closed) {
        return;
      }
      closed = true;
      try {
        if (held.unlock(hold)) {
          touches.afterUnlock(hold.key);
        }
      } catch (CacheException expected) {
        // The caller's own work stands, and the next tick sends the touch again.
      }
    }

    private void holds(@Nullable StoredEntry entry) {
      hold.entry = entry;
      hold.decodedFrom = hold.lock.entry();
    }
  }
}
