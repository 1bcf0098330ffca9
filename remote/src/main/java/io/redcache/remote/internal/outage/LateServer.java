package io.redcache.remote.internal.outage;

import io.redcache.internal.time.Nanos;
import io.redcache.remote.internal.server.CacheSpec;
import io.redcache.remote.internal.server.Server;
import io.redcache.remote.internal.server.ServerCache;
import io.redcache.remote.internal.server.StoreUnreachableException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A server that may be connected to long after its manager has opened. */
public final class LateServer implements Server {
  private final String kind;
  private final Supplier<Server> connector;
  private volatile @Nullable Server server;
  private volatile boolean closed;

  public LateServer(String kind, Supplier<Server> connector) {
    this.kind = kind;
    this.connector = connector;
  }

  /** Connects, unless that has been done. One thread at a time calls this or {@link #ping}. */
  public void connect() {
    if (server == null) {
      Server connected = connector.get();
      synchronized (this) {
        if (!closed) {
          server = connected;
          return;
        }
      }
      connected.close();
    }
  }

  @Override
  public String kind() {
    return kind;
  }

  /** This host's time stands in until the server's is known. Nothing shared is dated by it. */
  @Override
  public long now() {
    Server current = server;
    return current == null ? System.currentTimeMillis() * Nanos.MILLISECOND : current.now();
  }

  @Override
  public boolean isReachable() {
    Server current = server;
    return current != null && current.isReachable();
  }

  @Override
  public void ping() {
    connect();
    connected().ping();
  }

  @Override
  public ServerCache open(CacheSpec spec) {
    return connected().open(spec);
  }

  @Override
  public void destroy(String namespace, String cacheName) {
    connected().destroy(namespace, cacheName);
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    Server current = server;
    if (current != null) {
      current.close();
    }
  }

  private Server connected() {
    Server current = server;
    if (current == null) {
      throw new StoreUnreachableException(
          "The " + kind + " store has not been reached yet; try again once it is up", null);
    }
    return current;
  }
}
