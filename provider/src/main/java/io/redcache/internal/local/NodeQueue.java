package io.redcache.internal.local;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * One of the queues of {@link Eviction}, with its weight. It is an array, so a node needs no links
 * and moving one touches no other. The price is that a node cannot be taken from the middle: one
 * that has lost its entry stays, weightless, until it reaches the head or such nodes are many.
 */
final class NodeQueue {
  /** The {@linkplain Node#has mark} of a node whose weight counts in the queue that it is in. */
  private static final int COUNTED = 2;

  /** At most one node in this many is dead. */
  private static final int DEAD_DIVISOR = 4;

  private final int mark;
  private Deque<Node> nodes = new ArrayDeque<>();
  private int count;
  private long weight;

  /** Creates a queue whose nodes carry a {@linkplain Node#has mark}. */
  NodeQueue(int mark) {
    this.mark = mark;
  }

  int count() {
    return count;
  }

  long weight() {
    return weight;
  }

  boolean contains(Node node) {
    return node.has(mark);
  }

  void add(Node node) {
    nodes.add(node);
    node.set(mark, true);
    count(node, true);
  }

  /** The oldest node that counts. There must be one. */
  Node oldest() {
    while (!nodes.element().has(COUNTED)) {
      nodes.remove().set(mark, false);
    }
    return nodes.element();
  }

  Node takeOldest() {
    Node node = oldest();
    nodes.remove();
    node.set(mark, false);
    count(node, false);
    return node;
  }

  /** Moves the oldest node to the back. */
  void rotate() {
    nodes.add(oldest());
    nodes.remove();
  }

  /** Starts or stops counting a node that is in this queue. */
  void count(Node node, boolean counts) {
    if (counts != node.has(COUNTED)) {
      node.set(COUNTED, counts);
      int sign = counts ? 1 : -1;
      count += sign;
      weight += node instanceof WeighedNode weighed ? sign * weighed.recordedWeight : sign;
    }
  }

  /** Lets go of the dead nodes, and so of their keys, if they are many. */
  void purge() {
    if (nodes.size() - count > nodes.size() / DEAD_DIVISOR) {
      Deque<Node> live = new ArrayDeque<>(count);
      for (Node node : nodes) {
        if (node.has(COUNTED)) {
          live.add(node);
        } else {
          node.set(mark, false);
        }
      }
      nodes = live;
    }
  }
}
