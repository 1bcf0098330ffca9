package io.redcache.internal.local;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One array of the {@link Table}, searched by linear probing. Only {@link #find} may be called
 * without the segment's lock.
 *
 * <p>Each slot has a control byte. One half holds four bits of its node's hash, so a search seldom
 * visits a node that it does not want. The other counts the nodes that were placed beyond the slot
 * although they belong at or before it, and a search ends where that is zero. So a removal leaves
 * no tombstone and moves no node, and a cache that evicts all the time need not rebuild its table.
 * A count that reaches its maximum stays there, which only makes searches longer.
 */
final class Slots {
  private static final int MAX_PROBES = 128;
  private static final int PASSED = 0x0F;
  private static final int TAG = 0xF0;
  private static final VarHandle NODE = MethodHandles.arrayElementVarHandle(Node[].class);
  private static final VarHandle CONTROL = MethodHandles.arrayElementVarHandle(byte[].class);

  final @Nullable Node[] nodes;
  private final byte[] controls;
  private volatile @Nullable Overflow overflow;
  private int stuckCounts;

  Slots(int length) {
    nodes = new Node[length];
    controls = new byte[length];
  }

  /** The node in the slot where a hash belongs. */
  static @Nullable Node atHome(int hash, @Nullable Node[] nodes) {
    Node node = nodes[home(hash, nodes.length)];
    VarHandle.acquireFence();
    return node;
  }

  static boolean matches(Node node, Object key, int hash) {
    return node.key == key || (node.hash == hash && key.equals(node.key));
  }

  @Nullable Node find(Object key, int hash) {
    int tag = tag(hash);
    int index = home(hash, controls.length);
    for (int probes = 0; probes < MAX_PROBES; probes++, index = next(index)) {
      byte control = (byte) CONTROL.getVolatile(controls, index);
      if ((control & TAG) == tag) {
        Node node = (Node) NODE.getVolatile(nodes, index);
        if (node != null && matches(node, key, hash)) {
          return node;
        }
      }
      if ((control & PASSED) == 0) {
        break;
      }
    }
    Overflow rest = overflow;
    return rest == null ? null : rest.find(key);
  }

  void add(Node node) {
    int home = home(node.hash, controls.length);
    int index = home;
    for (int probes = 0; probes < MAX_PROBES; probes++, index = next(index)) {
      if ((controls[index] & TAG) == 0) {
        countPassing(home, index, 1);
        // The tag goes first, so a node that one reader has found at home every search finds.
        CONTROL.setRelease(controls, index, (byte) (controls[index] | tag(node.hash)));
        NODE.setRelease(nodes, index, node);
        return;
      }
    }
    Overflow rest = overflow;
    if (rest == null) {
      rest = new Overflow();
      overflow = rest;
    }
    rest.add(node);
  }

  /** Says whether the node was here. */
  boolean remove(Node node) {
    int home = home(node.hash, controls.length);
    int index = home;
    for (int probes = 0; probes < MAX_PROBES; probes++, index = next(index)) {
      if (nodes[index] == node) {
        NODE.setRelease(nodes, index, null);
        CONTROL.setRelease(controls, index, (byte) (controls[index] & PASSED));
        countPassing(home, index, -1);
        return true;
      }
      if ((controls[index] & PASSED) == 0) {
        break;
      }
    }
    Overflow rest = overflow;
    return rest != null && rest.remove(node);
  }

  /** Whether so many counts are stuck that a rebuild would pay. */
  boolean isWorn() {
    return stuckCounts > MAX_PROBES + controls.length / 8;
  }

  /**
   * Lists the nodes. Those at home come first, so that they are likely to be at home in the next
   * array too. They are the earliest keys, which tend to be the hottest.
   */
  List<Node> list() {
    List<Node> all = new ArrayList<>();
    List<Node> displaced = new ArrayList<>();
    for (int index = 0; index < nodes.length; index++) {
      Node node = nodes[index];
      if (node != null) {
        (home(node.hash, nodes.length) == index ? all : displaced).add(node);
      }
    }
    all.addAll(displaced);
    Overflow rest = overflow;
    if (rest != null) {
      all.addAll(rest.nodes());
    }
    return all;
  }

  private void countPassing(int home, int place, int change) {
    for (int index = home; index != place; index = next(index)) {
      if ((controls[index] & PASSED) != PASSED) {
        CONTROL.setRelease(controls, index, (byte) (controls[index] + change));
        if ((controls[index] & PASSED) == PASSED) {
          stuckCounts++;
        }
      }
    }
  }

  private int next(int index) {
    return index + 1 == controls.length ? 0 : index + 1;
  }

  private static int home(int hash, int length) {
    return (int) ((Integer.toUnsignedLong(hash << Table.SEGMENT_BITS) * length) >>> Integer.SIZE);
  }

  /** Never zero, which marks an empty slot. */
  private static int tag(int hash) {
    return Math.max((hash ^ (hash << 4)) & TAG, PASSED + 1);
  }
}
