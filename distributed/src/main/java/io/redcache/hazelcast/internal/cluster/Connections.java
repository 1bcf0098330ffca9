package io.redcache.hazelcast.internal.cluster;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;

/** One provider's connections, each open from its first manager's start to its last one's close. */
public final class Connections {
  // Held while an instance starts or stops, so that two never compete for a file's port or name.
  private final ReentrantLock lock = new ReentrantLock();
  private final Map<Target, Connection> open = new HashMap<>();
  private final Map<Connection, Integer> users = new HashMap<>();

  public Connection acquire(ClusterSettings settings) {
    lock.lock();
    try {
      Connection connection =
          open.computeIfAbsent(settings.target(), t -> new Connection(settings));
      users.merge(connection, 1, Integer::sum);
      return connection;
    } finally {
      lock.unlock();
    }
  }

  public void release(Connection connection) {
    lock.lock();
    try {
      if (users.computeIfPresent(connection, (c, count) -> count == 1 ? null : count - 1) == null
          && open.values().remove(connection)) {
        connection.close();
      }
    } finally {
      lock.unlock();
    }
  }
}
