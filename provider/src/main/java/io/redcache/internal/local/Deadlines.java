package io.redcache.internal.local;

import io.redcache.internal.store.Entry;
import io.redcache.internal.time.Nanos;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * Finds the entries that can no longer be served, at a cost that follows their number.
 *
 * <p>Each node with a deadline is in a bucket that opens no later than that deadline. So a write
 * that moves a deadline later does nothing here, and the node is filed again when its bucket opens.
 * Far deadlines share wide buckets, which keeps the buckets few.
 */
final class Deadlines {
  /** About a quarter of a second. */
  private static final long NARROWEST_BUCKET = 1L << 28;

  private static final int BUCKETS_PER_DOUBLING = 64;

  /** How many nodes a sweep handles before it lets writers in. */
  private static final int BATCH = 256;

  /** The head of each bucket's ring, by the instant at which it opens. */
  private final NavigableMap<Long, Node> buckets = new TreeMap<>();

  /** Files a node under its present entry's deadline, or takes it out if there is none. */
  synchronized void update(Node node, long now) {
    node.earlier.later = node.later;
    node.later.earlier = node.earlier;
    Entry entry = node.entry;
    if (entry == null || entry.keptUntil() == Nanos.FOREVER) {
      node.earlier = node;
      node.later = node;
      return;
    }
    Node head = bucket(entry.keptUntil(), now);
    node.earlier = head.earlier;
    node.later = head;
    head.earlier.later = node;
    head.earlier = node;
  }

  /** Reports the nodes that are due, outside the lock. They stay filed until their entries go. */
  void sweep(long now, Consumer<Node> due) {
    List<Node> batch = new ArrayList<>();
    List<Node> opened = open(now);
    try {
      for (Node head : opened) {
        while (refile(head, now, batch)) {
          batch.forEach(due);
          batch.clear();
        }
      }
    } finally {
      // If a report throws, the nodes not yet reached must not be lost with their buckets.
      for (Node head : opened) {
        while (refile(head, now, batch)) {
          batch.clear();
        }
      }
    }
  }

  private synchronized List<Node> open(long now) {
    NavigableMap<Long, Node> opened = buckets.headMap(now, true);
    List<Node> heads = new ArrayList<>(opened.values());
    opened.clear();
    return heads;
  }

  /** Moves a batch out of an opened bucket, and returns false if it was empty. */
  private synchronized boolean refile(Node head, long now, List<Node> due) {
    int moved = 0;
    for (; moved < BATCH && head.later != head; moved++) {
      Node node = head.later;
      update(node, now);
      Entry entry = node.entry;
      if (entry != null && entry.keptUntil() <= now) {
        due.add(node);
      }
    }
    return moved > 0;
  }

  private Node bucket(long deadline, long now) {
    long distance = Math.max(0, deadline - now);
    long width = Math.max(NARROWEST_BUCKET, Long.highestOneBit(distance) / BUCKETS_PER_DOUBLING);
    return buckets.computeIfAbsent(deadline & -width, opens -> new Node(opens, 0));
  }
}
