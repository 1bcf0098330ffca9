package io.redcache.internal.local;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * One of the queues of {@link Eviction}, with its weight. It is a chain of small arrays, so a node
 * needs no links and moving one touches no other. The price is that a node cannot be taken from the
 * middle: one that has lost its entry stays, weightless, until it reaches the head or such nodes
 * are many.
 */
final class NodeQueue {
  /** The {@linkplain Node#has mark} of a node whose weight counts in the queue that it is in. */
  private static final int COUNTED = 2;

  /** At most one node in this many is dead. */
  private static final int DEAD_DIVISOR = 4;

  private static final int CHUNK = 64;

  private static final class Chunk {
    final @Nullable Node[] nodes = new Node[CHUNK];
    @Nullable Chunk next;
  }

  private final int mark;
  private Chunk head = new Chunk();
  private Chunk tail = head;
  private int headIndex;
  private int tailIndex;

  /** The number of nodes, dead ones included. */
  private int length;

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
    append(node);
    node.set(mark, true);
    count(node, true);
  }

  /** The oldest node that counts. There must be one. */
  Node oldest() {
    while (!first().has(COUNTED)) {
      removeFirst().set(mark, false);
    }
    return first();
  }

  Node takeOldest() {
    Node node = oldest();
    removeFirst();
    node.set(mark, false);
    count(node, false);
    return node;
  }

  /** Moves the oldest node to the back. */
  void rotate() {
    Node node = oldest();
    removeFirst();
    append(node);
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
    if (length - count > length / DEAD_DIVISOR) {
      for (int left = length; left > 0; left--) {
        Node node = removeFirst();
        if (node.has(COUNTED)) {
          append(node);
        } else {
          node.set(mark, false);
        }
      }
    }
  }

  private Node first() {
    return requireNonNull(head.nodes[headIndex]);
  }

  private Node removeFirst() {
    Node node = first();
    head.nodes[headIndex++] = null;
    length--;
    if (headIndex == CHUNK) {
      Chunk spent = head;
      head = requireNonNull(spent.next);
      headIndex = 0;
      // A spent chunk in the old generation must not keep all later ones alive.
      spent.next = null;
    }
    return node;
  }

  private void append(Node node) {
    tail.nodes[tailIndex++] = node;
    length++;
    if (tailIndex == CHUNK) {
      Chunk fresh = new Chunk();
      tail.next = fresh;
      tail = fresh;
      tailIndex = 0;
    }
  }
}
