package io.redcache.internal.local;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A hash table of nodes, with open addressing, so that it costs five bytes for each slot where
 * {@link ConcurrentHashMap} would add 32 for each node.
 *
 * <p>Readers take no lock. That is safe because a node never moves within its {@link Slots}, and a
 * rebuild publishes new ones and never touches the old again. A reader of old slots may find a
 * removed node, but such a node has no entry. Writers lock one segment, briefly.
 *
 * <p>A node that finds no slot near its home goes to an {@link Overflow}, so keys chosen to collide
 * cost no more than they would in a {@link ConcurrentHashMap}.
 */
final class Table implements Iterable<Node> {
  static final int SEGMENT_BITS = 5;

  private static final int SEGMENTS = 1 << SEGMENT_BITS;
  private static final int MIN_SLOTS = 8;

  /** From this length on an array grows in two steps for each doubling, to waste less. */
  private static final int LARGE = 1 << 13;

  private static final int GOLDEN_RATIO = 0x9E3779B9;
  private static final VarHandle SLOTS = MethodHandles.arrayElementVarHandle(Slots[].class);
  private static final VarHandle ARRAY = MethodHandles.arrayElementVarHandle(Node[][].class);

  /** What a segment starts with. It is replaced before anything is added. */
  private static final Slots EMPTY = new Slots(1);

  private final Segment[] segments = new Segment[SEGMENTS];

  /** Each segment's slots, kept here because writers keep changing the segment's cache line. */
  private final Slots[] slots = new Slots[SEGMENTS];

  /** The nodes of those slots, which saves most hits one pointer. */
  private final @Nullable Node[][] arrays = new Node[SEGMENTS][];

  Table() {
    Arrays.setAll(segments, Segment::new);
    Arrays.fill(slots, EMPTY);
    Arrays.fill(arrays, EMPTY.nodes);
  }

  /** Spreads a key's hash into the high bits, which choose the segment and then the slot. */
  static int hash(Object key) {
    return key.hashCode() * GOLDEN_RATIO;
  }

  @Nullable Node find(Object key) {
    int hash = hash(key);
    // Plain reads with fences spare the checks of type that a handle makes.
    @Nullable Node[] nodes = arrays[segmentIndex(hash)];
    VarHandle.acquireFence();
    Node first = Slots.atHome(hash, nodes);
    // Most hits end here, and without a loop the compiler inlines this into the caller.
    return first != null && Slots.matches(first, key, hash) ? first : search(key, hash);
  }

  /** Whether a node's key still leads to it. */
  boolean finds(Node node) {
    try {
      return find(node.key) == node;
    } catch (RuntimeException brokenKey) {
      return false;
    }
  }

  /** The {@linkplain Node#state state} of a key's node, or null if it has none. */
  @Nullable Object stateOf(Object key) {
    Node node = find(key);
    return node == null ? null : node.state;
  }

  /** Adds a node unless its key has one, and says whether it did. */
  boolean add(Node node) {
    return segments[segmentIndex(node.hash)].add(node);
  }

  void remove(Node node) {
    segments[segmentIndex(node.hash)].remove(node);
  }

  /** Takes a snapshot of one segment at a time, so no key comes twice. */
  @Override
  public Iterator<Node> iterator() {
    return Arrays.stream(segments).flatMap(segment -> segment.snapshot().stream()).iterator();
  }

  private @Nullable Node search(Object key, int hash) {
    return ((Slots) SLOTS.getVolatile(slots, segmentIndex(hash))).find(key, hash);
  }

  private static int segmentIndex(int hash) {
    return hash >>> (Integer.SIZE - SEGMENT_BITS);
  }

  /** The least length that the nodes fill to two thirds at most. */
  private static int lengthFor(int nodes) {
    int needed = Math.max(MIN_SLOTS, nodes + (nodes + 1) / 2);
    int doubled = 2 * Integer.highestOneBit(needed - 1);
    int between = doubled / 4 * 3;
    return doubled > LARGE && between >= needed ? between : doubled;
  }

  private final class Segment {
    private final BriefLock lock = new BriefLock();
    private final int number;
    private int nodes;

    Segment(int number) {
      this.number = number;
    }

    boolean add(Node node) {
      lock.lock();
      try {
        Slots current = slots[number];
        if (current.find(node.key, node.hash) != null) {
          return false;
        }
        if (3L * (nodes + 1) > 2L * current.nodes.length || current.isWorn()) {
          current = rebuild(nodes + 1);
        }
        current.add(node);
        nodes++;
        return true;
      } finally {
        lock.unlock();
      }
    }

    void remove(Node node) {
      lock.lock();
      try {
        Slots current = slots[number];
        nodes -= current.remove(node) ? 1 : 0;
        if (current.nodes.length > 4 * MIN_SLOTS && nodes < current.nodes.length / 16) {
          rebuild(2 * nodes);
        }
      } finally {
        lock.unlock();
      }
    }

    List<Node> snapshot() {
      lock.lock();
      try {
        return slots[number].list();
      } finally {
        lock.unlock();
      }
    }

    private Slots rebuild(int room) {
      Slots fresh = new Slots(lengthFor(room));
      slots[number].list().forEach(fresh::add);
      SLOTS.setVolatile(slots, number, fresh);
      ARRAY.setVolatile(arrays, number, fresh.nodes);
      return fresh;
    }
  }
}
