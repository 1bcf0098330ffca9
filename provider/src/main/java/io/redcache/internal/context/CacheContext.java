package io.redcache.internal.context;

import io.redcache.RandomSource;
import io.redcache.RedCacheConfiguration;
import io.redcache.internal.statistics.Statistics;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Store;
import io.redcache.internal.tags.Marks;
import io.redcache.internal.tags.TagCheckedStore;
import io.redcache.internal.time.Alarm;
import io.redcache.internal.time.Background;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/** One cache's name, settings, store and statistics, and whether it is still open. */
public final class CacheContext<K, V> {
  private static final System.Logger LOG = System.getLogger("io.redcache");

  private final String name;
  private volatile RedCacheConfiguration<K, V> configuration;
  private final List<Runnable> followers = new CopyOnWriteArrayList<>();
  private final Store<K, V> store;
  private final Statistics statistics;
  private final Background background;
  private final Alarm alarm;
  private final RandomSource random;
  private final Store<K, V> uncheckedStore;
  private final Marks marks;
  private volatile @Nullable LoadObserver observer;
  private volatile boolean closed;

  public CacheContext(
      String name,
      RedCacheConfiguration<K, V> configuration,
      Store<K, V> store,
      Statistics statistics,
      Background background) {
    this.name = name;
    this.configuration = configuration.readOnlyCopy();
    uncheckedStore = store;
    marks = new Marks(store);
    this.store = new TagCheckedStore<>(store, marks);
    this.statistics = statistics;
    this.background = background;
    alarm = store.alarm();
    random = configuration.getRandomSource().orElse(() -> ThreadLocalRandom.current().nextDouble());
  }

  public String name() {
    return name;
  }

  /**
   * Runs a step after each live change, for a part that keeps what it derived from the settings.
   */
  public void onReconfigure(Runnable follower) {
    followers.add(follower);
  }

  public void reconfigure(RedCacheConfiguration<K, V> next) {
    configuration = next;
    followers.forEach(Runnable::run);
  }

  /**
   * The settings in force. The lifetime, mode, threshold, stale bounds and size limit may change.
   */
  public RedCacheConfiguration<K, V> configuration() {
    return configuration;
  }

  public Store<K, V> store() {
    return store;
  }

  /** The store without the check of tags, for what returns no entry. */
  public Store<K, V> uncheckedStore() {
    return uncheckedStore;
  }

  public Marks marks() {
    return marks;
  }

  public void observe(@Nullable LoadObserver next) {
    observer = next;
  }

  public LoadObserver.Span startSpan(LoadObserver.Activity activity) {
    LoadObserver present = observer;
    return present == null ? LoadObserver.Span.NONE : present.start(activity);
  }

  /** Runs a step for a caller that must not block, and makes any failure that of its result. */
  public void stepAsync(CompletableFuture<?> result, Runnable step) {
    try {
      store
          .asyncSteps()
          .execute(
              () -> {
                try {
                  if (!result.isDone()) {
                    step.run();
                  }
                } catch (RuntimeException | Error e) {
                  result.completeExceptionally(e);
                }
              });
    } catch (RejectedExecutionException e) {
      result.completeExceptionally(
          closed
              ? closedFailure()
              : new CacheException(about("too many calls are waiting for its store"), e));
    }
  }

  public Statistics statistics() {
    return statistics;
  }

  /** Rung by whoever leaves work for the next housekeeping. */
  public Alarm alarm() {
    return alarm;
  }

  public Background background() {
    return background;
  }

  public double draw() {
    return random.nextDouble();
  }

  public boolean isClosed() {
    return closed;
  }

  /** Returns true to the one caller that must release the cache's resources. */
  public synchronized boolean markClosed() {
    boolean wasOpen = !closed;
    closed = true;
    return wasOpen;
  }

  public void checkOpen() {
    if (closed) {
      throw closedFailure();
    }
  }

  public void checkKey(@Nullable Object key) {
    check("key", key, configuration.getKeyType());
  }

  public void checkValue(@Nullable Object value) {
    check("value", value, configuration.getValueType());
  }

  /** Checks any other argument. */
  public void checkPresent(String role, @Nullable Object argument) {
    if (argument == null) {
      throw new NullPointerException(about("the " + role + " must not be null"));
    }
  }

  /** Checks a value and returns its stored form. */
  public Object pack(V value) {
    checkValue(value);
    return store.values().pack(value);
  }

  public @Nullable V unpack(@Nullable Object packed) {
    return packed == null ? null : store.values().unpack(packed);
  }

  /** The value of an entry that has one, for a user to keep. */
  public V valueOf(Entry entry) {
    return store.values().unpack(Objects.requireNonNull(entry.value()));
  }

  /** Prefixes a message with the cache that it is about. */
  public String about(String message) {
    return "Cache '" + name + "': " + message;
  }

  public void warn(String message, @Nullable Throwable cause) {
    LOG.log(Level.WARNING, about(message), cause);
  }

  /** Closes a loader, writer, listener or policy, if it can be closed. */
  public void release(@Nullable Object resource) {
    if (resource instanceof AutoCloseable closeable) {
      try {
        closeable.close();
      } catch (Exception e) {
        warn("closing " + resource.getClass().getName() + " failed", e);
      }
    }
  }

  private void check(String role, @Nullable Object object, Class<?> type) {
    if (object == null) {
      checkPresent(role, object);
    } else if (!type.isInstance(object)) {
      throw new ClassCastException(
          about(
              "a %s must be a %s, as given to setTypes, but was a %s"
                  .formatted(role, type.getTypeName(), object.getClass().getTypeName())));
    }
  }

  private IllegalStateException closedFailure() {
    return new IllegalStateException(about("it is closed; get a new one from a CacheManager"));
  }
}
