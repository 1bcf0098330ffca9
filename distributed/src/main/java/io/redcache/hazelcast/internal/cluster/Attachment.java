package io.redcache.hazelcast.internal.cluster;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.IMap;
import com.hazelcast.map.listener.MapListener;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one map configured and subscribed to, through every {@link Session} of a connection.
 * Methods that talk to the cluster block, so {@link SharedMap} calls them under a deadline.
 */
final class Attachment {
  private final String name;
  private final Consumer<HazelcastInstance> configure;

  /** Whether each listener wants values. */
  private final Map<MapListener, Boolean> listeners = new ConcurrentHashMap<>();

  /** Held while the cluster is brought in line with the fields above. */
  private final ReentrantLock lock = new ReentrantLock();

  /** The newest, kept even if a subscription failed, so that a retry repeats none. */
  private volatile @Nullable Opened latest;

  /** The newest that has had all its subscriptions. */
  private volatile @Nullable Opened ready;

  private record Opened(
      Session session, IMap<byte[], Object> map, Map<MapListener, UUID> subscriptions) {}

  Attachment(String name, Consumer<HazelcastInstance> configure) {
    this.name = name;
    this.configure = configure;
  }

  /** The map, if it needs no setting up in this session. */
  @Nullable IMap<byte[], Object> ifReady(Session session) {
    Opened opened = ready;
    return opened != null && opened.session().equals(session) ? opened.map() : null;
  }

  IMap<byte[], Object> map(Session session) {
    IMap<byte[], Object> map = ifReady(session);
    return map != null ? map : setUp(session);
  }

  /** Returns whether the listener is new, and so has yet to be {@linkplain #setUp set up}. */
  boolean add(MapListener listener, boolean withValues) {
    return listeners.putIfAbsent(listener, withValues) == null;
  }

  /** Returns whether any of the listeners is still subscribed on a running instance. */
  boolean remove(Collection<MapListener> leaving) {
    Opened opened = latest;
    return listeners.keySet().removeAll(leaving) && opened != null && opened.session().isRunning();
  }

  List<MapListener> listeners() {
    return List.copyOf(listeners.keySet());
  }

  /** Opens the map if the session is new, and subscribes exactly the listeners that are wanted. */
  IMap<byte[], Object> setUp(Session session) {
    try {
      lock.lockInterruptibly(); // Its holder may be waiting for a silent member.
    } catch (InterruptedException e) {
      throw new IllegalStateException(e); // Requests takes it as any interrupted call.
    }
    try {
      Opened opened = open(session);
      IMap<byte[], Object> map = opened.map();
      for (MapListener listener : List.copyOf(opened.subscriptions().keySet())) {
        if (!listeners.containsKey(listener)) {
          map.removeEntryListener(opened.subscriptions().remove(listener));
        }
      }
      listeners.forEach(
          (listener, withValues) ->
              opened
                  .subscriptions()
                  .computeIfAbsent(listener, l -> map.addEntryListener(l, withValues)));
      ready = opened;
      return map;
    } finally {
      lock.unlock();
    }
  }

  @SuppressWarnings("ReferenceEquality") // A new client is a new object.
  private Opened open(Session session) {
    Opened last = latest;
    if (last != null && last.session().equals(session)) {
      return last;
    }
    HazelcastInstance instance = session.instance();
    configure.accept(instance);
    // A client that has reconnected by itself has renewed its own subscriptions.
    Opened next =
        last != null && last.session().instance() == instance
            ? new Opened(session, last.map(), last.subscriptions())
            : new Opened(session, instance.getMap(name), new HashMap<>());
    latest = next;
    return next;
  }
}
