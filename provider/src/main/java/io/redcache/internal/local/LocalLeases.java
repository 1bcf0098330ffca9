package io.redcache.internal.local;

import io.redcache.internal.store.Entry;
import io.redcache.internal.store.KeyState;
import io.redcache.internal.store.Lease;
import io.redcache.internal.store.LeaseRequest;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The leases of a local store, each in its key's node. No step waits for a key's lock. */
final class LocalLeases<K> {
  private final Table table;
  private final KeyLocks locks;
  private final Upkeep upkeep;
  private final Scales<K, ?> scales;

  LocalLeases(Table table, KeyLocks locks, Upkeep upkeep, Scales<K, ?> scales) {
    this.table = table;
    this.locks = locks;
    this.upkeep = upkeep;
    this.scales = scales;
  }

  @Nullable Lease get(K key) {
    return Node.leaseOf(table.stateOf(key));
  }

  KeyState elect(K key, LeaseRequest request) {
    while (true) {
      Node node = table.find(key);
      Object state = node == null ? null : node.state;
      Entry entry = Node.entryOf(state);
      if (!Entry.unchanged(request.seen(), entry) || !holds(state, request.previous())) {
        return new KeyState(entry, Node.leaseOf(state));
      }
      if (change(key, node, state, request.lease())) {
        return new KeyState(entry, request.lease());
      }
    }
  }

  boolean replace(K key, @Nullable Lease expected, @Nullable Lease next) {
    while (true) {
      Node node = table.find(key);
      Object state = node == null ? null : node.state;
      if (!holds(state, expected)) {
        return false;
      }
      if ((expected == null && next == null) || change(key, node, state, next)) {
        return true;
      }
    }
  }

  CompletableFuture<Void> whenEnded(K key, Lease lease) {
    Node node = table.find(key);
    while (node != null && node.state instanceof Node.Held held && holds(held, lease)) {
      if (held.ended() != null) {
        return held.ended();
      }
      node.replaceState(held, new Node.Held(held.entry(), held.lease(), new CompletableFuture<>()));
    }
    return CompletableFuture.completedFuture(null);
  }

  /** Ends a node's lease, and says whether it had one. */
  boolean end(Node node) {
    while (node.state instanceof Node.Held held) {
      if (swap(node, held, held.entry())) {
        return true;
      }
    }
    return false;
  }

  /** Returns false if the key is no longer as it was seen. */
  private boolean change(
      K key, @Nullable Node node, @Nullable Object state, @Nullable Lease lease) {
    Entry entry = Node.entryOf(state);
    Object next = lease == null ? entry : new Node.Held(entry, lease, null);
    if (node == null) {
      return add(scales.newNode(key), next);
    }
    if (state == Node.RETIRED) {
      table.remove(node);
      return false;
    }
    return swap(node, state, next);
  }

  private boolean add(Node node, @Nullable Object state) {
    node.initialize(state);
    boolean added = table.add(node);
    if (added && Upkeep.isOrphan(state)) {
      upkeep.changed(node);
    }
    return added;
  }

  private boolean swap(Node node, @Nullable Object state, @Nullable Object next) {
    if (!node.replaceState(state, next)) {
      return false;
    }
    locks.retireIfEmpty(node);
    if (Upkeep.isOrphan(state) || Upkeep.isOrphan(next)) {
      upkeep.changed(node);
    }
    Node.leaseEnded(state);
    return true;
  }

  private static boolean holds(@Nullable Object state, @Nullable Lease expected) {
    Lease lease = Node.leaseOf(state);
    return lease == null ? expected == null : expected != null && lease.id() == expected.id();
  }
}
