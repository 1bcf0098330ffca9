package io.redcache.internal.local;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A hash table of nodes, with open addressing, so that it costs one array slot for each node where
 * {@link ConcurrentHashMap} would add 32 bytes.
 *
 * <p>Readers take no lock. That is safe because a node never moves within an array: a removal
 * leaves a tombstone wherever a search may still have to pass, and growth publishes a new array and
 * never touches the old one again. A reader of an old array may find a removed node, but such a
 * node has no entry. Writers lock one segment, briefly.
 *
 * <p>A node that finds no slot near its home goes to its segment's {@link Overflow}, so keys chosen
 * to collide cost no more than they would in a {@link ConcurrentHashMap}.
 */
final class Table implements Iterable<Node> {
  private static final int SEGMENT_BITS = 5;
  private static final int MIN_SLOTS = 8;
  private static final int MAX_PROBES = 128;
  private static final int GOLDEN_RATIO = 0x9E3779B9;
  private static final Node TOMBSTONE = new Node(new Object(), 0);
  private static final VarHandle SLOT = MethodHandles.arrayElementVarHandle(Node[].class);
  private static final VarHandle ARRAY = MethodHandles.arrayElementVarHandle(Node[][].class);

  private final Segment[] segments = new Segment[1 << SEGMENT_BITS];

  /** Each segment's slots, kept here so that a hit need not visit the segment. */
  private final Node[][] arrays = new Node[1 << SEGMENT_BITS][MIN_SLOTS];

  Table() {
    Arrays.setAll(segments, Segment::new);
  }

  /** Spreads a key's hash into the high bits, which choose the segment and then the slot. */
  static int hash(Object key) {
    return key.hashCode() * GOLDEN_RATIO;
  }

  @Nullable Node find(Object key) {
    return find(key, hash(key));
  }

  /** The {@linkplain Node#state state} of a key's node, or null if it has none. */
  @Nullable Object stateOf(Object key) {
    Node node = find(key);
    return node == null ? null : node.state;
  }

  /** Adds a node unless its key has one, and says whether it did. */
  boolean add(Node node) {
    return segment(node.hash).add(node);
  }

  void remove(Node node) {
    segment(node.hash).remove(node);
  }

  /** Takes a snapshot of one segment at a time, so no key comes twice. */
  @Override
  public Iterator<Node> iterator() {
    return Arrays.stream(segments).flatMap(segment -> segment.snapshot().stream()).iterator();
  }

  private @Nullable Node find(Object key, int hash) {
    Node[] array = (Node[]) ARRAY.getVolatile(arrays, segmentIndex(hash));
    int index = home(hash, array);
    Node first = (Node) SLOT.getVolatile(array, index);
    // Most hits end here, and without a loop the compiler inlines this into the caller.
    return first != null && matches(first, key, hash) ? first : search(key, hash, array, index);
  }

  private @Nullable Node search(Object key, int hash, Node[] array, int home) {
    int index = home;
    for (int probes = 1; probes < MAX_PROBES && SLOT.getVolatile(array, index) != null; probes++) {
      index = next(index, array);
      Node node = (Node) SLOT.getVolatile(array, index);
      if (node != null && matches(node, key, hash)) {
        return node;
      }
    }
    Overflow rest = segment(hash).overflow;
    return rest == null ? null : rest.find(key);
  }

  private static boolean matches(Node node, Object key, int hash) {
    return node.key == key || (node.hash == hash && node != TOMBSTONE && key.equals(node.key));
  }

  private Segment segment(int hash) {
    return segments[segmentIndex(hash)];
  }

  private static int segmentIndex(int hash) {
    return hash >>> (Integer.SIZE - SEGMENT_BITS);
  }

  private static int home(int hash, Node[] slots) {
    return (int) ((Integer.toUnsignedLong(hash << SEGMENT_BITS) * slots.length) >>> Integer.SIZE);
  }

  private static int next(int index, Node[] slots) {
    return (index + 1) & (slots.length - 1);
  }

  private final class Segment {
    private final int number;
    private final ReentrantLock lock = new ReentrantLock();
    private volatile @Nullable Overflow overflow;
    private int nodes;
    private int tombstones;

    Segment(int number) {
      this.number = number;
    }

    boolean add(Node node) {
      lock.lock();
      try {
        if (find(node.key, node.hash) != null) {
          return false;
        }
        if (3L * (nodes + tombstones + 1) > 2L * arrays[number].length) {
          rebuild();
        }
        place(node, arrays[number]);
        return true;
      } finally {
        lock.unlock();
      }
    }

    void remove(Node node) {
      lock.lock();
      try {
        Node[] array = arrays[number];
        int index = home(node.hash, array);
        for (int probes = 0; probes < MAX_PROBES && array[index] != null; probes++) {
          if (array[index] == node) {
            vacate(array, index);
            return;
          }
          index = next(index, array);
        }
        Overflow rest = overflow;
        if (rest != null) {
          rest.remove(node);
        }
      } finally {
        lock.unlock();
      }
    }

    List<Node> snapshot() {
      lock.lock();
      try {
        Overflow rest = overflow;
        List<Node> all = rest == null ? new ArrayList<>(nodes) : new ArrayList<>(rest.nodes());
        for (Node node : arrays[number]) {
          if (node != null && node != TOMBSTONE) {
            all.add(node);
          }
        }
        return all;
      } finally {
        lock.unlock();
      }
    }

    private void vacate(Node[] array, int index) {
      nodes--;
      if (array[next(index, array)] == null) {
        SLOT.setVolatile(array, index, null);
      } else {
        SLOT.setVolatile(array, index, TOMBSTONE);
        tombstones++;
      }
      if (array.length > 4 * MIN_SLOTS && nodes < array.length / 16) {
        rebuild();
      }
    }

    /**
     * Moves the nodes to an array that they fill to four sevenths at most. Those at home go first,
     * and stay at home when the array doubles. They are the earliest keys, which tend to be the
     * hottest.
     */
    private void rebuild() {
      Node[] old = arrays[number];
      Node[] fresh = new Node[Math.max(MIN_SLOTS, 2 * Integer.highestOneBit(nodes / 4 * 7 + 7))];
      nodes = 0;
      tombstones = 0;
      move(old, fresh, true);
      move(old, fresh, false);
      ARRAY.setVolatile(arrays, number, fresh);
    }

    private void move(Node[] from, Node[] to, boolean thoseAtHome) {
      for (int index = 0; index < from.length; index++) {
        Node node = from[index];
        if (node != null && node != TOMBSTONE && (home(node.hash, from) == index) == thoseAtHome) {
          place(node, to);
        }
      }
    }

    private void place(Node node, Node[] array) {
      int index = home(node.hash, array);
      for (int probes = 0; probes < MAX_PROBES; probes++) {
        Node occupant = array[index];
        if (occupant == null || occupant == TOMBSTONE) {
          tombstones -= occupant == null ? 0 : 1;
          nodes++;
          SLOT.setRelease(array, index, node);
          return;
        }
        index = next(index, array);
      }
      Overflow rest = overflow;
      if (rest == null) {
        rest = new Overflow();
        overflow = rest;
      }
      rest.add(node);
    }
  }
}
