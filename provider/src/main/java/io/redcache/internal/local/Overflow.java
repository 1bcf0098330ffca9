package io.redcache.internal.local;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The nodes of one segment of the {@link Table} that found no slot. Only {@link #find} may be
 * called without the segment's lock.
 *
 * <p>A key that is stored by reference may change, and then a map cannot remove it. So the nodes
 * are kept by identity, and the map is only an index, which is rebuilt when half of it is dead.
 */
final class Overflow {
  private final Set<Node> nodes = new HashSet<>();
  private volatile Map<Object, Node> index = new ConcurrentHashMap<>();

  @Nullable Node find(Object key) {
    Node node = index.get(key);
    return node == null || node.state == Node.RETIRED ? null : node;
  }

  void add(Node node) {
    nodes.add(node);
    if (node.state != Node.RETIRED) {
      index.put(node.key, node);
    }
  }

  /** Says whether the node was here. */
  boolean remove(Node node) {
    if (!nodes.remove(node)) {
      return false;
    }
    index.remove(node.key, node);
    if (index.size() > 2 * nodes.size()) {
      Map<Object, Node> rebuilt = new ConcurrentHashMap<>();
      for (Node kept : nodes) {
        if (kept.state != Node.RETIRED) {
          rebuilt.put(kept.key, kept);
        }
      }
      index = rebuilt;
    }
    return true;
  }

  Set<Node> nodes() {
    return nodes;
  }
}
