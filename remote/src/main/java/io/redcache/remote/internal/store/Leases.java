package io.redcache.remote.internal.store;

import static io.redcache.internal.time.Nanos.MILLISECOND;
import static io.redcache.internal.time.Nanos.SECOND;

import io.redcache.internal.store.Entry;
import io.redcache.internal.store.KeyState;
import io.redcache.internal.store.Lease;
import io.redcache.internal.store.Lease.Holder;
import io.redcache.internal.store.LeaseRequest;
import io.redcache.internal.time.Nanos;
import io.redcache.remote.internal.format.Envelope;
import io.redcache.remote.internal.format.Key;
import io.redcache.remote.internal.format.LeaseRecord;
import io.redcache.remote.internal.server.LeaseSwap;
import io.redcache.remote.internal.server.LeaseSwap.Kind;
import io.redcache.remote.internal.server.Maps;
import io.redcache.remote.internal.server.ServerCache;
import io.redcache.remote.internal.server.StoreClock;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** One cache's elections as this node takes part in them. The package's note has the design. */
final class Leases {
  /** How long a load's lease lasts after its JVM's last heartbeat. */
  private static final long SILENCE = 4 * SECOND;

  private static final long HEARTBEAT = SECOND;

  /** How long a running lease is answered from memory. */
  private static final long MEMORY = 250 * MILLISECOND;

  private static final int MOST_NOTES = 10_000;

  /** How long after a heartbeat the server keeps the record of a load. */
  private static final long KEPT_AFTER_HEARTBEAT = 60 * SECOND;

  private final ServerCache server;
  private final SharedReads reads;
  private final StoreClock clock;
  private final LeaseWaiters waiters;
  private final BareLeases bare = new BareLeases();

  /** The leases of the loads that run in this JVM. */
  private final Map<Key, Load> loads = new ConcurrentHashMap<>();

  /** Leases that were read or taken lately. */
  private final Map<Key, Note> recent = new ConcurrentHashMap<>();

  /** A lease as it stood for the entry with that token, at an instant of the monotonic clock. */
  private record Note(Lease lease, long token, long at) {
    boolean isOlderThan(long nanos) {
      return System.nanoTime() - at >= nanos;
    }
  }

  /** A load's lease, and when it was granted and last renewed, on the monotonic clock. */
  private record Load(Lease lease, long grantedAt, long beatAt) {}

  Leases(ServerCache server, SharedReads reads, StoreClock clock, Executor executor) {
    this.server = server;
    this.reads = reads;
    this.clock = clock;
    this.waiters = new LeaseWaiters(this::findAll, clock, executor);
  }

  @Nullable Lease find(Key key, @Nullable Entry seen) {
    long token = StoredEntry.tokenOf(seen);
    Lease lease = leaseOf(key, server.lease(key, token));
    remember(key, lease, token);
    return lease;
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

  @Nullable Lease findKnown(Key key, @Nullable Entry seen) {
    Note note = recent.get(key);
    return note != null && seen != null && note.token() == StoredEntry.tokenOf(seen)
        ? note.lease()
        : null;
  }

  Map<Key, KeyState> elect(Map<Key, LeaseRequest> requests) {
    try {
      Map<Key, KeyState> states = tryElect(requests);
      drop(bare.takeExcess());
      return states;
    } catch (RuntimeException | Error e) {
      requests.forEach((key, request) -> abandon(key, request.lease().id())); // Nobody will load.
      throw e;
    }
  }

  private Map<Key, KeyState> tryElect(Map<Key, LeaseRequest> requests) {
    Map<Key, KeyState> states = new HashMap<>();
    Map<Key, LeaseSwap> overUnreadable = new HashMap<>();
    swap(Maps.transform(
            requests, request -> election(request, StoredEntry.tokenOf(request.seen()))))
        .forEach(
            (key, result) -> {
              KeyState state = stateOf(key, result);
              states.put(key, state);
              LeaseRequest request = Maps.answer(requests, key);
              long token = Envelope.tokenOf(result.entry());
              if (state.entry() == null && request.seen() == null && token != Envelope.ABSENT) {
                // To the caller it is absent, but the server knows it by its token.
                overUnreadable.put(key, election(request, token));
              }
            });
    swap(overUnreadable).forEach((key, result) -> states.put(key, stateOf(key, result)));
    return states;
  }

  boolean replace(Key key, @Nullable Entry seen, @Nullable Lease expected, @Nullable Lease next) {
    return Maps.answer(swap(Map.of(key, replacement(seen, expected, next))), key).made();
  }

  void replaceAll(Map<Key, LeaseRequest> requests) {
    swap(Maps.transform(requests, next -> replacement(next.seen(), next.previous(), next.lease())));
  }

  CompletableFuture<Void> whenEnds(Key key, Lease lease) {
    return waiters.await(key, lease);
  }

  /**
   * Follows a write or removal, which has ended the key's lease.
   *
   * @param sentAt on the monotonic clock; a load that was granted later may well still hold the key
   */
  void afterWrite(Key key, long sentAt) {
    loads.computeIfPresent(key, (k, load) -> load.grantedAt() - sentAt <= 0 ? null : load);
    recent.remove(key);
    bare.remove(key);
    waiters.wake(key);
  }

  /** Stops the heartbeats of a lease, so that it falls silent even if the server hears no more. */
  void abandon(Key key, long leaseId) {
    loads.computeIfPresent(key, (k, load) -> load.lease().id() == leaseId ? null : load);
  }

  void endedElsewhere(Key key) {
    recent.remove(key);
    waiters.wakeOnWorker(key);
  }

  void afterAllEnded() {
    recent.clear();
    bare.clear();
    waiters.wakeAll();
  }

  /** Shows other nodes that this one's loads are alive. Called at every tick. */
  void beat() {
    long now = System.nanoTime();
    Map<Key, Load> due =
        Maps.transform(loads, load -> now - load.beatAt() >= HEARTBEAT ? load : null);
    if (due.isEmpty()) {
      return;
    }
    server
        .swapLeases(Maps.transform(due, load -> heartbeat(load.lease())))
        .forEach(
            (key, result) -> {
              Load load = Maps.answer(due, key);
              if (result.made()) {
                loads.replace(key, load, new Load(load.lease(), load.grantedAt(), now));
              } else {
                loads.remove(key, load);
              }
            });
  }

  /** Called at every tick. */
  void dropSpent() {
    long now = clock.now();
    recent
        .values()
        .removeIf(
            note ->
                note.isOlderThan(SILENCE)
                    && (note.lease().holder() == Holder.LOAD || now >= note.lease().until()));
    Map<Key, Lease> spent = bare.takeSpent(now);
    if (!clock.isKeptByServer()) {
      drop(spent);
    }
  }

  /** Lets this node's loads fall silent, and its waiters go. */
  void close() {
    loads.clear();
    waiters.close();
  }

  private Map<Key, Lease> findAll(Collection<Key> keys) {
    Map<Key, Lease> found = new HashMap<>();
    server
        .leases(keys)
        .forEach((key, record) -> found.computeIfAbsent(key, k -> leaseOf(key, record)));
    return found;
  }

  private void drop(Map<Key, Lease> leases) {
    swap(Maps.transform(leases, lease -> replacement(null, lease, null)));
  }

  private Map<Key, LeaseSwap.Result> swap(Map<Key, LeaseSwap> swaps) {
    if (swaps.isEmpty()) {
      return Map.of();
    }
    swaps.forEach(
        (key, swap) -> {
          if (swap.kind() == Kind.REPLACEMENT && swap.expectedId() != null) {
            abandon(key, swap.expectedId());
          }
        });
    Map<Key, LeaseSwap.Result> results = server.swapLeases(swaps);
    results.forEach((key, result) -> afterSwap(key, Maps.answer(swaps, key), result));
    return results;
  }

  private void afterSwap(Key key, LeaseSwap swap, LeaseSwap.Result result) {
    if (!result.made()) {
      long token = swap.kind() == Kind.ELECTION ? Envelope.tokenOf(result.entry()) : swap.token();
      remember(key, leaseOf(key, result.lease()), token);
      return;
    }
    Lease lease = swap.next() == null ? null : swap.next().lease();
    boolean loading = lease != null && lease.holder() == Holder.LOAD;
    if (lease != null && loading) {
      long now = System.nanoTime();
      loads.put(key, new Load(lease, now, now));
    }
    if (lease != null && !loading && swap.token() == Envelope.ABSENT) {
      bare.add(key, lease);
    } else {
      bare.remove(key);
    }
    remember(key, lease, swap.token());
    waiters.wakeUnless(key, lease);
  }

  private KeyState stateOf(Key key, LeaseSwap.Result result) {
    return new KeyState(reads.open(key, result.entry()), leaseOf(key, result.lease()));
  }

  /** This node knows that its own loads are alive, even if their heartbeats are late. */
  private @Nullable Lease leaseOf(Key key, @Nullable LeaseRecord record) {
    if (record == null) {
      return null;
    }
    Load load = loads.get(key);
    return load != null && load.lease().equals(record.lease())
        ? record.lease()
        : record.leaseAt(clock.realNow());
  }

  private LeaseSwap election(LeaseRequest request, long token) {
    Lease previous = request.previous();
    return new LeaseSwap(
        Kind.ELECTION,
        token,
        previous == null ? null : previous.id(),
        record(request.lease(), token),
        keptUntil(request.lease(), request.seen()));
  }

  private LeaseSwap replacement(
      @Nullable Entry seen, @Nullable Lease expected, @Nullable Lease next) {
    long token = StoredEntry.tokenOf(seen);
    return new LeaseSwap(
        Kind.REPLACEMENT,
        token,
        expected == null ? null : expected.id(),
        next == null ? null : record(next, token),
        next == null ? clock.now() : keptUntil(next, seen));
  }

  private LeaseSwap heartbeat(Lease lease) {
    long keptUntil = Math.max(lease.keptUntil(), Nanos.plus(clock.now(), KEPT_AFTER_HEARTBEAT));
    return new LeaseSwap(
        Kind.HEARTBEAT, Envelope.ABSENT, lease.id(), record(lease, Envelope.ABSENT), keptUntil);
  }

  private LeaseRecord record(Lease lease, long basis) {
    return new LeaseRecord(lease, basis, clock.realNow() + SILENCE);
  }

  /**
   * A lease is the record of the last attempt for as long as its entry is kept, but not for ever.
   */
  private static long keptUntil(Lease lease, @Nullable Entry seen) {
    return seen == null || seen.keptUntil() == Nanos.FOREVER
        ? lease.keptUntil()
        : Math.max(lease.keptUntil(), seen.keptUntil());
  }

  private void remember(Key key, @Nullable Lease lease, long token) {
    if (lease == null || token == Envelope.ABSENT || recent.size() >= MOST_NOTES) {
      recent.remove(key);
    } else {
      recent.put(key, new Note(lease, token, System.nanoTime()));
    }
  }
}
