package io.redcache.remote.internal.outage;

import io.redcache.RedCacheConfiguration;
import io.redcache.RedCachingProvider;
import io.redcache.internal.jcache.Managers;
import io.redcache.internal.local.LocalStoreFactory;
import io.redcache.internal.statistics.Statistics;
import io.redcache.internal.store.Slot;
import io.redcache.internal.store.Store;
import io.redcache.internal.store.StoreFactory;
import io.redcache.internal.store.TagLog;
import io.redcache.internal.time.Background;
import io.redcache.internal.time.SharedClock;
import io.redcache.remote.internal.server.StoreUnreachableException;
import io.redcache.testing.FakeClock;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.cache.CacheException;
import javax.cache.CacheManager;
import org.jspecify.annotations.Nullable;

/** A shared store that a test switches off and on. Its entries are in a local store. */
final class SwitchedStore implements AutoCloseable {
  private static final Set<String> WITHOUT_IO =
      Set.of("knownLease", "isLockedByCurrentThread", "now", "entry");

  final FakeClock clock = new FakeClock();

  /** The steps that were tried, by name. */
  final Queue<String> steps = new ConcurrentLinkedQueue<>();

  /** How many stores have been opened and not closed. */
  final AtomicInteger attachments = new AtomicInteger();

  volatile boolean watched;

  private final SharedClock time = clock::nanoTime;
  private final Background background = new Background(getClass().getClassLoader());
  private final StoreFactory.Context context =
      new StoreFactory.Context(
          URI.create("test"), getClass().getClassLoader(), new Properties(), background, true);
  private final Map<String, Store<?, ?>> caches = new ConcurrentHashMap<>();
  private final Map<String, TagLog> tagLogs = new ConcurrentHashMap<>();
  private final Map<String, Runnable> afterNext = new ConcurrentHashMap<>();
  private final List<CacheManager> managers = new ArrayList<>();
  private volatile @Nullable Supplier<RuntimeException> failure;
  private volatile @Nullable String fatalStep;

  /** One application, whose probes run only when the test says. */
  final class Node implements Outages.Timer {
    final Queue<Runnable> probes = new ConcurrentLinkedQueue<>();
    final List<Long> pauses = new CopyOnWriteArrayList<>();
    final Outages outages = new Outages("the test's store", () -> reach("ping"), context, this);

    /** A node that never learns of an outage shows what the store holds. */
    private final boolean affected;

    final CacheManager manager;

    private Node(boolean affected) {
      this.affected = affected;
      manager =
          new Managers(new RedCachingProvider(), unused -> new Factory(this))
              .open(null, null, null);
      managers.add(manager);
    }

    void probeIfDue() {
      Stream.ofNullable(probes.poll()).forEach(Runnable::run);
    }

    void probe() {
      probes.remove().run();
    }

    @Override
    public long nanoTime() {
      return clock.nanoTime();
    }

    @Override
    public void after(long nanos, Runnable task) {
      pauses.add(nanos);
      probes.add(task);
    }
  }

  Node node() {
    return new Node(true);
  }

  /** A node on the store's side of every cut. */
  Node unaffectedNode() {
    return new Node(false);
  }

  void goDown() {
    failure = () -> new StoreUnreachableException("no answer", null);
  }

  /** Goes down just before the next step of that name. */
  void goDownAt(String step) {
    fatalStep = step;
  }

  void refuseLogins() {
    failure = () -> new CacheException("wrong password");
  }

  void comeBack() {
    failure = null;
  }

  /** Runs an action once the next step of that name has been applied, and before its answer. */
  void afterNext(String step, Runnable action) {
    afterNext.put(step, action);
  }

  @Override
  public void close() {
    managers.forEach(CacheManager::close);
    background.close();
  }

  private void reach(String step) {
    steps.add(step);
    if (step.equals(fatalStep)) {
      fatalStep = null;
      goDown();
    }
    failIfDown();
  }

  private void failIfDown() {
    Supplier<RuntimeException> current = failure;
    if (current != null) {
      throw current.get();
    }
  }

  @SuppressWarnings("unchecked") // Every cache of a test has the same types.
  private <K, V> Store<K, V> entriesOf(String name) {
    return (Store<K, V>)
        caches.computeIfAbsent(
            name,
            n ->
                new LocalStoreFactory(context)
                    .create(
                        n, new RedCacheConfiguration<>().setTimeSource(time), new Statistics()));
  }

  /** Puts the switch in front of a store, a slot or a tag log. */
  private <T> T switched(Class<T> type, Object target, String cacheName, boolean affected) {
    return type.cast(
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              String step = method.getName();
              if (step.equals("tagLog")) {
                return switched(
                    TagLog.class,
                    tagLogs.computeIfAbsent(
                        cacheName, n -> new StandInTagLog(new OwedRemovals<>())),
                    cacheName,
                    affected);
              } else if (type == Store.class && step.matches("start|close|cleanUp|watch")) {
                return lifecycle(step, arguments, affected);
              } else if (step.equals("getFresh")) {
                return null; // There is no near cache.
              } else if (step.matches("isShared|prefersLocks")) {
                return step.equals("isShared");
              } else if (step.equals("atomic")) {
                return proxy;
              }
              boolean travels = affected && !WITHOUT_IO.contains(step);
              // A server frees the locks of a node that it has lost.
              if (travels && !step.equals("close")) {
                reach(step);
              }
              Object result = invoke(method, target, arguments);
              if (travels) {
                Objects.requireNonNullElse(afterNext.remove(step), (Runnable) () -> {}).run();
                if (!step.matches("lock|tryLock|lockAll")) {
                  failIfDown();
                }
              }
              if (step.equals("lockAll")) {
                Map<Object, Slot> slots = new HashMap<>();
                ((Map<?, ?>) result)
                    .forEach(
                        (key, slot) ->
                            slots.put(key, switched(Slot.class, slot, cacheName, affected)));
                return slots;
              }
              return result instanceof Slot
                  ? switched(Slot.class, result, cacheName, affected)
                  : result;
            }));
  }

  private @Nullable Object lifecycle(String step, Object[] arguments, boolean affected) {
    if (affected && step.equals("close")) {
      attachments.decrementAndGet();
    } else if (affected && !step.equals("cleanUp")) {
      reach(step);
      watched = step.equals("watch") && (boolean) arguments[0];
    }
    return null;
  }

  private static @Nullable Object invoke(Method method, Object target, Object[] arguments)
      throws Throwable {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  private final class Factory implements StoreFactory {
    private final Node node;

    Factory(Node node) {
      this.node = node;
    }

    @Override
    @SuppressWarnings("unchecked") // A proxy has no type arguments.
    public <K, V> Store<K, V> create(
        String name, RedCacheConfiguration<K, V> configuration, Statistics statistics) {
      Store<K, V> entries = entriesOf(name);
      Supplier<Store<K, V>> opener =
          () -> {
            if (node.affected) {
              reach("open");
              attachments.incrementAndGet();
            }
            return switched(Store.class, entries, name, node.affected);
          };
      return node.outages.open(
          new SharedCache<>(
              name, configuration, entries.keys(), entries.values(), time, Runnable::run, opener),
          statistics);
    }

    @Override
    public void destroy(String cacheName) {}

    @Override
    public void close() {
      node.outages.close();
    }
  }
}
