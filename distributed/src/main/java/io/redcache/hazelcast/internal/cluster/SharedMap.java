package io.redcache.hazelcast.internal.cluster;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.IMap;
import com.hazelcast.map.listener.MapListener;
import com.hazelcast.nio.serialization.HazelcastSerializationException;
import io.redcache.remote.internal.format.Key;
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
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/**
 * A Hazelcast map that outlives the client it was opened on. Its calls fail only with {@link
 * CacheException}, and neither notice nor lose the caller's interrupt.
 *
 * <p>Whichever members are silent, each call ends within the connection's timeout. One that waits
 * for {@linkplain Connection#lockWaitNanos a lock} or visits {@linkplain Connection#longWaitNanos
 * every entry} may take longer. Only {@link #lock} and {@link #write} may wait for a lock: the
 * others would take that for silence.
 */
public final class SharedMap {
  /** What is read in place of a value that Hazelcast could not, or would not, deserialize. */
  public static final Object FOREIGN = new Object();

  private static final System.Logger LOG = System.getLogger("io.redcache");

  /** How often in one timeout a waiting write makes sure that its member is answering. */
  private static final int PROBES = 4;

  private final Connection connection;
  private final String name;
  private final Requests requests;
  private final Attachment attachment;
  private volatile boolean closed;

  /** Creates a map that runs {@code configure} before its first use in each life of the cluster. */
  public SharedMap(
      Connection connection, String cacheName, String name, Consumer<HazelcastInstance> configure) {
    this.connection = connection;
    this.name = name;
    requests = new Requests(connection, cacheName);
    attachment = new Attachment(name, configure);
  }

  /** Sets the map up. The result is another object once the client or the cluster was replaced. */
  public Object attach() {
    Session session = connection.session();
    if (attachment.ifReady(session) == null) {
      var unused = call(map -> map);
    }
    return session;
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
    Set<?> stored = callOnAll(IMap::keySet);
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
    return requests.repeating(connection.timeoutNanos(), blocking(operation));
  }

  /** As {@link #call}, with no result. */
  public void run(Consumer<IMap<byte[], Object>> operation) {
    call(returningTrue(operation));
  }

  /** As {@link #call}, with time enough to visit every entry. */
  public <T extends @Nullable Object> T callOnAll(Function<IMap<byte[], Object>, T> operation) {
    return requests.repeating(connection.longWaitNanos(), blocking(operation));
  }

  /** Makes a call only once. If it fails it may have been applied, or may yet be. */
  public <T extends @Nullable Object> T callOnce(Function<IMap<byte[], Object>, T> operation) {
    return requests.once(connection.timeoutNanos(), blocking(operation));
  }

  /** As {@link #call}, for an asynchronous method. On a member this saves a change of threads. */
  public <T extends @Nullable Object> T await(
      Function<IMap<byte[], Object>, CompletionStage<T>> operation) {
    return requests.repeating(
        connection.timeoutNanos(),
        deadline ->
            operation
                .apply(map(deadline))
                .toCompletableFuture()
                .get(deadline.nanosLeft(), NANOSECONDS));
  }

  /**
   * As {@link #callOnce}, for an asynchronous method, which an interrupt does not cut off. The
   * result is deserialized on Hazelcast's thread, so it must not be a stored value, which may be
   * foreign.
   */
  public <T extends @Nullable Object> T awaitOnce(
      Function<IMap<byte[], Object>, CompletionStage<T>> operation) {
    return requests.once(
        connection.timeoutNanos(), deadline -> deadline.await(send(operation, deadline)));
  }

  /** As {@link #awaitOnce}, for a request that the member keeps back while the key is locked. */
  public <T extends @Nullable Object> T write(
      Key key, Function<IMap<byte[], Object>, CompletionStage<T>> operation) {
    long timeout = connection.timeoutNanos();
    return requests.once(
        connection.lockWaitNanos(),
        lockWait -> {
          Deadline silence = Deadline.in(timeout);
          Future<T> result = send(operation, silence);
          while (true) {
            try {
              return Deadline.in(Math.min(timeout / PROBES, lockWait.nanosLeft())).await(result);
            } catch (TimeoutException e) {
              if (lockWait.hasPassed()) {
                throw requests.lockedTooLong();
              }
              // Only an answer to another request tells a locked key from a silent member.
              requests.repeating(silence.nanosLeft(), blocking(map -> map.isLocked(key.bytes())));
              silence = Deadline.in(timeout);
            }
          }
        });
  }

  /** Takes a key's lock, and fails if another holder keeps it for too long. */
  public MapLock lock(Key key) {
    MapLock lock = new MapLock(this, connection, key);
    if (!lock.acquire(connection.lockWaitNanos())) {
      throw requests.lockedTooLong();
    }
    return lock;
  }

  /** Takes a key's lock, or returns null if it is held, even by this thread. */
  public @Nullable MapLock tryLock(Key key) {
    MapLock lock = new MapLock(this, connection, key);
    return lock.acquire(0) ? lock : null;
  }

  /** Whether some node has opened this map. Asking does not open it. */
  public boolean exists() {
    return requests.repeating(
        connection.timeoutNanos(),
        deadline ->
            connection.call(deadline, session -> MemberQueries.hasMap(session.instance(), name)));
  }

  /** Subscribes a listener, on this instance and any that replaces it. */
  public void listen(MapListener listener, boolean withValues) {
    if (attachment.add(listener, withValues)) {
      try {
        if (closed) {
          unlisten(listener);
        } else {
          requests.repeating(connection.timeoutNanos(), this::setUp);
        }
      } catch (CacheException e) {
        attachment.remove(List.of(listener));
        throw e;
      }
    }
  }

  /** Unsubscribes a listener. This never fails: a cluster that is gone has forgotten it. */
  public void unlisten(MapListener listener) {
    unsubscribe(List.of(listener));
  }

  /** Unsubscribes every listener, for good. */
  public void close() {
    closed = true;
    unsubscribe(attachment.listeners());
  }

  static Function<IMap<byte[], Object>, Boolean> returningTrue(
      Consumer<IMap<byte[], Object>> operation) {
    return map -> {
      operation.accept(map);
      return true;
    };
  }

  /** As {@link #call}, for a request that its member keeps back for up to {@code nanos}. */
  <T> T callWaiting(long nanos, Function<IMap<byte[], Object>, T> operation) {
    return requests.repeating(nanos + connection.timeoutNanos(), blocking(operation));
  }

  private void unsubscribe(List<MapListener> leaving) {
    try {
      if (attachment.remove(leaving)) {
        requests.once(connection.timeoutNanos(), this::setUp);
      }
    } catch (CacheException e) {
      LOG.log(Level.DEBUG, () -> "Could not unsubscribe from the map " + name, e);
    }
  }

  private <T extends @Nullable Object> Requests.Attempt<T> blocking(
      Function<IMap<byte[], Object>, T> operation) {
    return deadline ->
        connection.call(deadline, session -> operation.apply(attachment.map(session)));
  }

  /** A client's own future fails when its waiter is interrupted, so we wait for a copy. */
  private <T extends @Nullable Object> Future<T> send(
      Function<IMap<byte[], Object>, CompletionStage<T>> operation, Deadline deadline)
      throws ExecutionException, TimeoutException {
    CompletableFuture<T> copy = new CompletableFuture<>();
    var unused =
        operation
            .apply(map(deadline))
            .whenCompleteAsync(
                (result, failure) -> {
                  if (failure == null) {
                    copy.complete(result);
                  } else {
                    copy.completeExceptionally(failure);
                  }
                },
                Runnable::run);
    return copy;
  }

  private IMap<byte[], Object> map(Deadline deadline) throws ExecutionException, TimeoutException {
    IMap<byte[], Object> ready = attachment.ifReady(connection.session());
    return ready != null ? ready : setUp(deadline);
  }

  private IMap<byte[], Object> setUp(Deadline deadline)
      throws ExecutionException, TimeoutException {
    return connection.call(deadline, attachment::setUp);
  }
}
