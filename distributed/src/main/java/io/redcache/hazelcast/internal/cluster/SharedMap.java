package io.redcache.hazelcast.internal.cluster;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.core.MemberLeftException;
import com.hazelcast.map.IMap;
import com.hazelcast.map.listener.MapListener;
import com.hazelcast.nio.serialization.HazelcastSerializationException;
import com.hazelcast.spi.exception.TargetDisconnectedException;
import io.redcache.internal.time.Nanos;
import io.redcache.remote.internal.format.Key;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/**
 * A Hazelcast map that outlives the client it was opened on. Its calls fail only with {@link
 * CacheException}, and neither notice nor lose the caller's interrupt.
 */
public final class SharedMap {
  /** What is read in place of a value that Hazelcast could not, or would not, deserialize. */
  public static final Object FOREIGN = new Object();

  private static final System.Logger LOG = System.getLogger("io.redcache");
  private static final long RETRY_PAUSE = 20 * Nanos.MILLISECOND;

  private final Connection connection;
  private final String cacheName;
  private final String name;
  private final Consumer<HazelcastInstance> configure;

  /** Guards attaching and the listeners. */
  private final ReentrantLock lock = new ReentrantLock();

  /** Whether each listener wants values. */
  private final Map<MapListener, Boolean> listeners = new HashMap<>();

  private boolean closed;

  /** The newest attachment, kept even if a subscription failed, so that a retry repeats none. */
  private @Nullable Attachment latest;

  /** The newest that has all its subscriptions. */
  private volatile @Nullable Attachment attachment;

  private record Attachment(
      HazelcastInstance instance, IMap<byte[], Object> map, Map<MapListener, UUID> registered) {}

  /** Creates a map that runs {@code configure} before its first use on each instance. */
  public SharedMap(
      Connection connection, String cacheName, String name, Consumer<HazelcastInstance> configure) {
    this.connection = connection;
    this.cacheName = cacheName;
    this.name = name;
    this.configure = configure;
  }

  /** Attaches to the current instance. The result is another object once that was replaced. */
  public Object attach() {
    return call(map -> map);
  }

  public @Nullable Object read(Key key) {
    return call(map -> orForeign(() -> map.get(key.bytes())));
  }

  /** Gets something that Hazelcast deserializes on the way, or {@link #FOREIGN} if it cannot. */
  public static @Nullable Object orForeign(Supplier<@Nullable Object> value) {
    try {
      return value.get();
    } catch (HazelcastSerializationException e) {
      return FOREIGN;
    }
  }

  /** Reads several keys with one request to each member. Absent ones are left out. */
  public Map<Key, Object> readAll(Collection<Key> keys) {
    Set<byte[]> asked = Collections.newSetFromMap(new IdentityHashMap<>());
    keys.forEach(key -> asked.add(key.bytes()));
    return call(
        map -> {
          Map<Key, Object> found = new HashMap<>();
          try {
            map.getAll(asked).forEach((key, value) -> found.put(new Key(key), value));
          } catch (HazelcastSerializationException e) {
            // One foreign value fails the whole batch.
            keys.forEach(key -> found.compute(key, (k, unused) -> read(key)));
          }
          return found;
        });
  }

  /** The keys that are there now, but for those that are not byte arrays. */
  public List<Key> keys() {
    Set<?> stored = call(IMap::keySet);
    List<Key> keys = new ArrayList<>(stored.size());
    for (Iterator<?> each = stored.iterator(); each.hasNext(); ) {
      try {
        if (each.next() instanceof byte[] bytes) {
          keys.add(new Key(bytes));
        }
      } catch (HazelcastSerializationException e) {
        LOG.log(Level.DEBUG, "Skipped a foreign key in the map {0}", name);
      }
    }
    return keys;
  }

  /** Makes a call that is safe to repeat, again if a lost member or an interrupt cuts it off. */
  public <T extends @Nullable Object> T call(Function<IMap<byte[], Object>, T> operation) {
    return invoke(operation, connection.timeoutNanos());
  }

  /** As {@link #call}, with no result. */
  public void run(Consumer<IMap<byte[], Object>> operation) {
    call(
        map -> {
          operation.accept(map);
          return true;
        });
  }

  /** Makes a call only once. If it fails, it may still have been applied. */
  public <T extends @Nullable Object> T callOnce(Function<IMap<byte[], Object>, T> operation) {
    return invoke(operation, 0);
  }

  /** Whether some node has opened this map. Asking does not open it. */
  public boolean exists() {
    try {
      return connection.instance().getDistributedObjects().stream()
          .anyMatch(object -> object instanceof IMap && object.getName().equals(name));
    } catch (RuntimeException e) {
      throw failure(e);
    }
  }

  /** Subscribes a listener, on this instance and any that replaces it. */
  public void listen(MapListener listener, boolean withValues) {
    lock.lock();
    try {
      if (!closed && listeners.putIfAbsent(listener, withValues) == null) {
        run(map -> register(attached()));
      }
    } catch (CacheException e) {
      listeners.remove(listener);
      throw e;
    } finally {
      lock.unlock();
    }
  }

  /** Unsubscribes a listener. This never fails: a cluster that is gone has forgotten it. */
  public void unlisten(MapListener listener) {
    lock.lock();
    try {
      listeners.remove(listener);
      UUID id = latest == null ? null : latest.registered().remove(listener);
      if (id != null) {
        callOnce(map -> map.removeEntryListener(id));
      }
    } catch (CacheException e) {
      LOG.log(Level.DEBUG, () -> "Could not unsubscribe from the map " + name, e);
    } finally {
      lock.unlock();
    }
  }

  /** Unsubscribes every listener, for good. */
  public void close() {
    lock.lock();
    try {
      closed = true;
      List.copyOf(listeners.keySet()).forEach(this::unlisten);
    } finally {
      lock.unlock();
    }
  }

  /** Whether an interrupt made a call fail. Its request may still be under way. */
  public static boolean isInterruption(RuntimeException e) {
    return isCausedBy(e, InterruptedException.class);
  }

  private <T extends @Nullable Object> T invoke(
      Function<IMap<byte[], Object>, T> operation, long patience) {
    boolean interrupted = false;
    long firstFailure = 0;
    try {
      for (int attempt = 0; ; attempt++) {
        interrupted |= Thread.interrupted();
        try {
          return operation.apply(attached().map());
        } catch (CacheException e) {
          throw e;
        } catch (RuntimeException e) {
          if (patience > 0 && isInterruption(e)) {
            interrupted = true;
            attempt = -1;
            continue;
          }
          firstFailure = attempt == 0 ? System.nanoTime() : firstFailure;
          if (!isLostMember(e) || System.nanoTime() - firstFailure >= patience) {
            throw failure(e);
          }
          LockSupport.parkNanos(RETRY_PAUSE);
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  @SuppressWarnings("ReferenceEquality") // A new client is a new object.
  private Attachment attached() {
    Attachment current = attachment;
    if (current != null && current.instance() == connection.instance()) {
      return current;
    }
    lock.lock();
    try {
      HazelcastInstance instance = connection.instance();
      current = latest;
      if (current == null || current.instance() != instance) {
        configure.accept(instance);
        current = new Attachment(instance, instance.getMap(name), new HashMap<>());
        latest = current;
      }
      register(current);
      attachment = current;
      return current;
    } finally {
      lock.unlock();
    }
  }

  private void register(Attachment to) {
    listeners.forEach(
        (listener, withValues) ->
            to.registered()
                .computeIfAbsent(listener, l -> to.map().addEntryListener(l, withValues)));
  }

  private CacheException failure(RuntimeException e) {
    return new CacheException(
        "Cache '" + cacheName + "': a call to " + connection.description() + " failed: " + e, e);
  }

  private boolean isLostMember(RuntimeException e) {
    return connection.isUp()
        && (isCausedBy(e, TargetDisconnectedException.class)
            || isCausedBy(e, MemberLeftException.class)
            || isCausedBy(e, IOException.class));
  }

  private static boolean isCausedBy(@Nullable Throwable e, Class<?> kind) {
    return e != null && (kind.isInstance(e) || isCausedBy(e.getCause(), kind));
  }
}
