package io.redcache.hazelcast.internal.store;

import static io.redcache.internal.time.Nanos.MILLISECOND;
import static io.redcache.internal.time.Nanos.SECOND;

import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Lease;
import io.redcache.internal.store.Lease.Holder;
import io.redcache.internal.time.Nanos;
import io.redcache.remote.internal.format.Envelope;
import io.redcache.remote.internal.format.Key;
import io.redcache.remote.internal.format.LeaseRecord;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** One cache's elections as this node takes part in them. {@link LeaseMap} has the design. */
final class Leases {
  /** How long a load's lease lasts after its JVM's last heartbeat. */
  private static final long SILENCE = 4 * SECOND;

  private static final long HEARTBEAT = SECOND;

  /** How long a running lease is answered from memory. */
  private static final long MEMORY = 250 * MILLISECOND;

  /** How long past its deadline the record of an eternal entry, or of a long load, is kept. */
  private static final long AFTERLIFE = 60 * SECOND;

  private final LeaseMap records;
  private final Entries entries;
  private final StoreClock clock;
  private final LeaseWaiters waiters;

  /** The leases of the loads that run in this JVM. */
  private final Map<Key, Load> loads = new ConcurrentHashMap<>();

  /** Leases that were read or taken lately. */
  private final Map<Key, Note> recent = new ConcurrentHashMap<>();

  /** A lease as it stood for the entry with that token, at an instant of the monotonic clock. */
  private record Note(Lease lease, long token, long at) {
    Note(Lease lease, long token) {
      this(lease, token, System.nanoTime());
    }

    boolean isOlderThan(long nanos) {
      return System.nanoTime() - at >= nanos;
    }
  }

  /** A load's lease, when it began on the store's clock, and its last beat on the monotonic one. */
  private record Load(Lease lease, long began, long beatAt) {}

  /** A key's lease, and the token of the entry by which it was judged. */
  private record Verdict(@Nullable Lease lease, long token) {}

  Leases(LeaseMap records, Entries entries, StoreClock clock, Executor executor) {
    this.records = records;
    this.entries = entries;
    this.clock = clock;
    this.waiters = new LeaseWaiters(records, entries, clock, executor);
  }

  @Nullable Lease find(Key key, @Nullable Entry seen) {
    Object stored = records.map().read(key);
    Verdict verdict = judge(key, stored, StoredEntry.tokenOf(seen));
    if (verdict.lease() == null) {
      dropIfOurs(key, stored);
    }
    remember(key, verdict.lease(), verdict.token());
    return verdict.lease();
  }

  @Nullable Lease findRecent(Key key, @Nullable Entry seen) {
    Note note = recent.get(key);
    boolean usable =
        note != null
            && seen != null // A removal leaves no trace that would show the memory to be wrong.
            && note.token() == StoredEntry.tokenOf(seen)
            && !note.isOlderThan(MEMORY)
            && note.lease().isRunning(clock.now());
    return note != null && usable ? note.lease() : find(key, seen);
  }

  boolean replace(Key key, @Nullable Entry seen, @Nullable Lease expected, @Nullable Lease next) {
    if (expected != null) {
      // First, so that a release that never reaches the cluster still lets the lease fall silent.
      loads.computeIfPresent(key, (k, load) -> load.lease().id() == expected.id() ? null : load);
    }
    long ttl = next == null ? 0 : ttlMillis(next, seen == null ? next.until() : seen.keptUntil());
    // An election expects an empty map, and so need not read it first.
    Object stored = expected == null && next != null ? null : records.map().read(key);
    for (boolean tried = false; ; tried = true) {
      Verdict verdict = judge(key, stored, StoredEntry.tokenOf(seen));
      Lease current = verdict.lease();
      boolean expectedIsThere =
          current == null ? expected == null : expected != null && current.id() == expected.id();
      // A swap that a lost member cut off is repeated, and then finds its own result.
      boolean done = tried && next != null && next.equals(current);
      if (!done && !expectedIsThere) {
        remember(key, current, verdict.token());
        return false;
      }
      if (done || records.swap(key, stored, record(next, verdict.token()), ttl)) {
        taken(key, next, verdict.token());
        return true;
      }
      stored = records.map().read(key);
    }
  }

  CompletableFuture<Void> whenEnds(Key key, Lease lease) {
    return waiters.await(key, lease);
  }

  /**
   * Follows a write, whose new token has ended any lease. The record is deleted if this node knows
   * of it, or if {@code evictable}: an eviction would erase the token and so revive the lease.
   */
  void afterWrite(Key key, boolean evictable) {
    if (forget(key) || evictable) {
      var unused = records.map().callOnce(map -> map.deleteAsync(key.bytes()));
    }
    waiters.wake(key);
  }

  /**
   * Precedes a removal, under the key's lock. Coming after it, this would end the lease of the
   * first reader to miss, and a hot key would be loaded twice.
   */
  void beforeRemoval(Key key) {
    forget(key);
    records.map().run(map -> map.delete(key.bytes()));
    waiters.wake(key);
  }

  /** Precedes a reclaim, which erases the token that shows whether the lease was ended. */
  void beforeReclaim(Key key, long token) {
    // A heartbeat can change the record under us, and leave it as ended as it was.
    for (Object stored; (stored = records.map().read(key)) != null; ) {
      Lease lease = records.leaseOf(LeaseRecord.decode(stored), token);
      if ((lease != null && lease.isRunning(clock.now())) || records.swap(key, stored, null, 0)) {
        return;
      }
    }
  }

  /**
   * Ends this node's load if it began before a write whose value this node cannot read. Such an
   * entry counts as absent, so no token shows the write. A time in the future proves nothing, and
   * must not keep loads from repairing the entry.
   */
  void endLoadBefore(Key key, long writtenAt) {
    Load load = loads.get(key);
    if (load != null
        && load.began() < writtenAt
        && writtenAt <= Nanos.plus(clock.now(), StoreClock.ERROR)) {
      replace(key, null, load.lease(), null);
    }
  }

  /** Ends every lease, and returns the keys that had one. */
  List<Key> endAll() {
    List<Key> keys = LeaseMap.clear(records.map());
    recent.clear();
    waiters.wakeAll();
    return keys;
  }

  /** Shows other nodes that this one's loads are alive. Called at every tick. */
  void beat() {
    recent.values().removeIf(note -> note.isOlderThan(SILENCE) && !isOrphan(note));
    loads.forEach(
        (key, load) -> {
          if (System.nanoTime() - load.beatAt() >= HEARTBEAT) {
            beat(key, load);
          }
        });
  }

  /** Deletes the spent leases of absent keys, as Hazelcast's TTL does on the real clock. */
  void dropSpent() {
    if (!clock.isInjected()) {
      return;
    }
    recent.forEach(
        (key, note) -> {
          if (isOrphan(note) && !note.lease().isRunning(clock.now())) {
            replace(key, null, note.lease(), null);
          }
        });
  }

  /** Lets this node's loads fall silent, and its waiters go. */
  void close() {
    loads.clear();
    waiters.close();
  }

  /**
   * Deletes the ended lease of a load of this node. Nobody will release it, so if the write that
   * ended it were evicted, it would count again and our heartbeats would keep it for ever.
   */
  private void dropIfOurs(Key key, @Nullable Object stored) {
    LeaseRecord record = LeaseRecord.decode(stored);
    Load load = loads.get(key);
    if (record != null && load != null && load.lease().equals(record.lease())) {
      loads.computeIfPresent(key, (k, now) -> now.lease().equals(load.lease()) ? null : now);
      records.swap(key, stored, null, 0);
    }
  }

  private boolean isOrphan(Note note) {
    return clock.isInjected() && note.token() == Envelope.ABSENT;
  }

  private void beat(Key key, Load load) {
    Object stored = records.map().read(key);
    LeaseRecord record = LeaseRecord.decode(stored);
    if (record == null || !record.lease().equals(load.lease())) {
      loads.remove(key, load);
      return;
    }
    // Looking now catches a write whose entry will have run out before the load ends.
    long token = StoredEntry.tokenOf(entries.read(key));
    boolean overwritten = token != Envelope.ABSENT && token != record.basis();
    LeaseRecord next = overwritten ? null : record(record.lease(), record.basis());
    if (records.swap(key, stored, next, ttlMillis(record.lease(), Nanos.FOREVER))) {
      loads.replace(key, load, new Load(load.lease(), load.began(), System.nanoTime()));
    }
  }

  private Verdict judge(Key key, @Nullable Object stored, long seenToken) {
    LeaseRecord record = LeaseRecord.decode(stored);
    Lease lease = leaseOf(key, record, seenToken);
    if (record == null || lease != null) {
      return new Verdict(lease, seenToken);
    }
    // Either the record is out of date or the caller is, and a newer lease must not be overwritten.
    long token = StoredEntry.tokenOf(entries.read(key));
    return new Verdict(leaseOf(key, record, token), token);
  }

  /** This node knows that its own loads are alive, even if their heartbeats are late. */
  private @Nullable Lease leaseOf(Key key, @Nullable LeaseRecord record, long token) {
    Load load = loads.get(key);
    boolean ours = record != null && load != null && load.lease().equals(record.lease());
    return records.leaseOf(
        record != null && ours ? record(record.lease(), record.basis()) : record, token);
  }

  private @Nullable LeaseRecord record(@Nullable Lease lease, long basis) {
    return lease == null ? null : new LeaseRecord(lease, basis, clock.realNow() + SILENCE);
  }

  private long ttlMillis(Lease lease, long keptUntil) {
    long now = clock.now();
    long until = Math.max(lease.until(), now + SILENCE);
    return clock.ttlMillis(
        keptUntil == Nanos.FOREVER ? Nanos.plus(until, AFTERLIFE) : Math.max(until, keptUntil),
        now);
  }

  private void taken(Key key, @Nullable Lease lease, long token) {
    if (lease != null && lease.holder() == Holder.LOAD) {
      loads.put(key, new Load(lease, clock.now(), System.nanoTime()));
    }
    remember(key, lease, token);
    waiters.wakeUnless(key, lease);
  }

  private void remember(Key key, @Nullable Lease lease, long token) {
    if (lease == null) {
      recent.remove(key);
    } else {
      recent.put(key, new Note(lease, token));
    }
  }

  private boolean forget(Key key) {
    boolean loading = loads.remove(key) != null;
    return recent.remove(key) != null || loading;
  }
}
