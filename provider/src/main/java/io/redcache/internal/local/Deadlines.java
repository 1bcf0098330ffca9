package io.redcache.internal.local;

import static java.util.Objects.requireNonNull;

import io.redcache.internal.time.Nanos;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds the nodes whose time is up, at a cost that follows their number. Guarded by the lock of
 * {@link Upkeep}.
 *
 * <p>Each node with a deadline is in a bucket that opens no later than that deadline. So a write
 * that moves a deadline later does nothing here, and the node is filed again when its bucket opens.
 * Far deadlines share wide buckets, which keeps the buckets few. A bucket is a ring through its
 * nodes, and a node is in at most one ring.
 */
final class Deadlines {
  /** About a quarter of a second. */
  private static final long NARROWEST_BUCKET = 1L << 28;

  private static final int BUCKETS_PER_DOUBLING = 64;

  /** The head of each bucket's ring, by the instant at which it opens. */
  private final NavigableMap<Long, Node> buckets = new TreeMap<>();

  /** The nodes of the buckets that have opened, until they are filed again. */
  private final Node opened = newRing();

  /** The bucket last used, which the next write most likely wants too. */
  private @Nullable Node latest;

  private long latestOpens;

  /** Takes a node out of its ring, if it is in one. */
  static void remove(Node node) {
    Node earlier = node.earlier;
    Node later = node.later;
    if (earlier != null && later != null) {
      join(earlier, later);
      node.earlier = null;
      node.later = null;
    }
  }

  /**
   * Files a node that is in no ring.
   *
   * @return when its bucket opens
   */
  long add(Node node, long deadline, long now) {
    long distance = Math.max(0, deadline - now);
    long width = Math.max(NARROWEST_BUCKET, Long.highestOneBit(distance) / BUCKETS_PER_DOUBLING);
    long opens = deadline & -width;
    Node head = latest;
    if (head == null || opens != latestOpens) {
      head = buckets.computeIfAbsent(opens, unused -> newRing());
      latest = head;
      latestOpens = opens;
    }
    append(head, node, node);
    return opens;
  }

  /** Opens the buckets whose time has come. */
  void open(long now) {
    while (nextOpening() <= now) {
      Node head = buckets.pollFirstEntry().getValue();
      if (head.later != head) {
        append(opened, requireNonNull(head.later), requireNonNull(head.earlier));
      }
      latest = null;
    }
  }

  long nextOpening() {
    return buckets.isEmpty() ? Nanos.FOREVER : buckets.firstKey();
  }

  /** A node whose bucket has opened. It is returned again until it has been removed. */
  @Nullable Node nextOpened() {
    return opened.later == opened ? null : opened.later;
  }

  /** A node whose deadline is about the earliest. There must be one. */
  Node earliest() {
    Node head = opened;
    while (head.later == head) {
      head = buckets.firstEntry().getValue();
      if (head.later == head) {
        buckets.pollFirstEntry();
        latest = null;
      }
    }
    return requireNonNull(head.later);
  }

  private static void append(Node head, Node first, Node last) {
    join(requireNonNull(head.earlier), first);
    join(last, head);
  }

  private static void join(Node earlier, Node later) {
    earlier.later = later;
    later.earlier = earlier;
  }

  private static Node newRing() {
    Node head = new Node("bucket", 0);
    join(head, head);
    return head;
  }
}
