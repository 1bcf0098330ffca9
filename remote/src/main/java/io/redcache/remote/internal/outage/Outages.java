package io.redcache.remote.internal.outage;

import io.redcache.RefreshMode;
import io.redcache.internal.statistics.Statistics;
import io.redcache.internal.store.Store;
import io.redcache.internal.store.StoreFactory;
import io.redcache.internal.time.Nanos;
import io.redcache.remote.internal.server.StoreUnreachableException;
import java.lang.System.Logger.Level;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Whether one manager's shared store can be reached. The first failure on any cache begins an
 * outage for them all, so that no other caller has to find it out by waiting. One probe at a time
 * then looks for the store, and the outage ends when every cache has attached again.
 */
public final class Outages implements AutoCloseable {
  static final long PROBE_PAUSE = 500 * Nanos.MILLISECOND;
  static final long LONGEST_PAUSE = 8 * Nanos.SECOND;

  /**
   * An outage that begins this soon after the last one doubles the pause before its first probe.
   */
  static final long RELAPSE = 10 * Nanos.SECOND;

  private static final System.Logger LOG = System.getLogger("io.redcache");

  /** A cache's store that follows the outages. */
  interface Follower {
    /** Stops using the shared store. This never blocks. */
    void detach();

    /** Tries to go back to the shared store, and may give up for now without throwing. */
    void attach();

    boolean isAttached();
  }

  /** Real time, and threads that may block. */
  interface Timer {
    long nanoTime();

    void after(long nanos, Runnable task);
  }

  private final String description;
  private final Runnable ping;
  private final Timer timer;
  private final StoreFactory.Context context;
  private final Set<Follower> followers = ConcurrentHashMap.newKeySet();

  // Changed only under this object's monitor, which is never held during I/O.
  private volatile @Nullable RuntimeException failure;
  private volatile boolean closed;
  private boolean probing;
  private long firstPause;
  private long endedAt;
  private boolean refusalLogged;

  /**
   * Creates the state of a store that is taken to be up.
   *
   * @param description names the store in the log
   * @param ping connects if need be and makes one round trip, or throws
   */
  public Outages(String description, Runnable ping, StoreFactory.Context context) {
    this(
        description,
        ping,
        context,
        new Timer() {
          @Override
          public long nanoTime() {
            return System.nanoTime();
          }

          @Override
          public void after(long nanos, Runnable task) {
            var unused = context.background().after(nanos, task);
          }
        });
  }

  Outages(String description, Runnable ping, StoreFactory.Context context, Timer timer) {
    this.description = description;
    this.ping = ping;
    this.timer = timer;
    this.context = context;
  }

  /** Opens a cache's store, even during an outage. */
  public <K, V> Store<K, V> open(SharedCache<K, V> cache, Statistics statistics) {
    boolean timestamps = context.expectsOutages() && TimestampsView.suits(cache);
    boolean loads = timestamps || ImpliedView.loadsIn(RefreshMode.RED, cache);
    Store<K, V> shared = null;
    try {
      shared = isOn() ? null : cache.opener().get();
    } catch (StoreUnreachableException e) {
      if (!loads && !context.expectsOutages()) {
        throw e;
      }
      begin(e);
    }
    if (loads) {
      statistics.setEnabled(cache.configuration().isStatisticsEnabled()); // To count this outage.
      OutageStore<K, V> store = new OutageStore<>(cache, shared, this, statistics);
      if (timestamps) {
        return new TimestampsView<>(store);
      }
      return cache.configuration().getOnOutage().isPresent() ? store : new ImpliedView<>(store);
    }
    return shared != null ? shared : new LateStore<>(cache, this);
  }

  public boolean isOn() {
    return failure != null;
  }

  /** Sends a probe, unless one is due already. This answers at once. */
  public synchronized void lookForStore() {
    startProbing(0);
  }

  /** Begins an outage, unless one is on, and detaches every cache. */
  public synchronized void begin(RuntimeException cause) {
    if (closed) {
      return;
    }
    boolean begins = failure == null;
    failure = cause;
    followers.forEach(Follower::detach);
    if (begins) {
      boolean relapse = firstPause > 0 && timer.nanoTime() - endedAt < RELAPSE;
      firstPause = relapse ? Math.min(2 * firstPause, LONGEST_PAUSE) : PROBE_PAUSE;
      startProbing(firstPause);
      LOG.log(
          Level.WARNING,
          "Cannot reach "
              + description
              + "; caches with on-outage=load carry on without it until it is back",
          cause);
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
  }

  synchronized void follow(Follower follower) {
    followers.add(follower);
    if (isOn()) {
      follower.detach();
    } else if (!follower.isAttached()) {
      startProbing(0); // The outage ended while this cache was being opened.
    }
  }

  void forget(Follower follower) {
    followers.remove(follower);
  }

  StoreFactory.Context context() {
    return context;
  }

  /** What a call throws, at once, if it cannot do without the store. */
  public StoreUnreachableException refusal(String cacheName, String consequence) {
    return new StoreUnreachableException(
        "Cache '" + cacheName + "': cannot reach " + description + "; " + consequence, failure);
  }

  private void startProbing(long pause) {
    if (!probing) {
      probing = true;
      timer.after(pause, this::probe);
    }
  }

  private void probe() {
    boolean answered = false;
    try {
      answered =
          !closed
              && attempt(ping)
              && followers.stream()
                  .filter(follower -> !follower.isAttached())
                  .allMatch(this::attach);
    } finally {
      afterProbe(answered);
    }
  }

  /** Returns false if the store is gone again. One cache's own trouble holds up no other. */
  private boolean attach(Follower follower) {
    return attempt(follower::attach) || !(failure instanceof StoreUnreachableException);
  }

  private boolean attempt(Runnable step) {
    try {
      step.run();
      return true;
    } catch (StoreUnreachableException e) {
      begin(e);
    } catch (RuntimeException e) {
      reportRefusal(e);
    }
    return false;
  }

  /** Waiting will not mend a refused login or a wrong setting, so somebody must be told. */
  private synchronized void reportRefusal(RuntimeException refusal) {
    failure = refusal;
    if (!closed && !refusalLogged) {
      refusalLogged = true;
      LOG.log(
          Level.ERROR,
          "The outage of " + description + " goes on, because it answers but cannot be used",
          refusal);
    }
  }

  private synchronized void afterProbe(boolean answered) {
    probing = false;
    if (closed) {
      return;
    }
    if (!answered || !followers.stream().allMatch(Follower::isAttached)) {
      startProbing(PROBE_PAUSE);
    } else if (failure != null) {
      failure = null;
      refusalLogged = false;
      endedAt = timer.nanoTime();
      LOG.log(Level.INFO, "The outage of " + description + " is over");
    }
  }
}
