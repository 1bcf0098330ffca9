package io.redcache.hazelcast.internal.cluster;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.core.LifecycleEvent;
import com.hazelcast.core.LifecycleEvent.LifecycleState;
import io.redcache.internal.time.Background;
import io.redcache.internal.time.Nanos;
import io.redcache.remote.internal.server.StoreUnreachableException;
import java.lang.System.Logger.Level;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A running member or client, and its cluster's clock. A client of ours that stops is replaced.
 *
 * <p>Hazelcast's threads keep the JVM alive, so an instance that we configured is stopped when the
 * application's own threads have ended. That is just before the shutdown hooks run, and the first
 * of them to use a cache starts it again.
 */
public final class Connection {
  private static final System.Logger LOG = System.getLogger("io.redcache");

  /** How much longer than the timeout a client may take to start, in a JVM that is still cold. */
  private static final long START_ALLOWANCE = 10 * Nanos.SECOND;

  /** A short timeout is for noticing silence, and must not fail a call on a large map. */
  private static final long LONG_WAIT = 30 * Nanos.SECOND;

  /** Outlasts a holder that hangs for its whole lease, and a slow one after it. */
  private static final long LOCK_WAIT = 2 * MapLock.LEASE_SECONDS * Nanos.SECOND;

  private final Target target;
  private final String description;
  private final long timeoutNanos;
  private final ClusterClock clock;
  private final boolean endsWithApplication;
  private final ExitWatch exit = new ExitWatch();
  private final Background background = new Background(Connection.class.getClassLoader());

  private final BlockingCalls calls = new BlockingCalls(background);
  private final Orphans orphans = new Orphans();
  private final SilentMembers silentMembers = new SilentMembers(this);

  /** Held while the session is replaced. */
  private final ReentrantLock changing = new ReentrantLock();

  private volatile Session session;
  private volatile @Nullable UUID restartListener;

  /** While the instance is stopped so that the JVM can exit: what gives a new one its data. */
  private volatile @Nullable Consumer<HazelcastInstance> suspended;

  private volatile boolean capsLockLeases;
  private volatile boolean closed;
  private volatile boolean lost;

  Connection(ClusterSettings settings) {
    target = settings.target();
    description = target.describe();
    timeoutNanos = Nanos.of(settings.timeout());
    clock = new ClusterClock(timeoutNanos);
    try {
      session = start();
      // Asked only now, because a client that has stopped refuses to give its name.
      endsWithApplication = ExitWatch.covers(session.instance().getName());
      watchForRestarts();
    } catch (RuntimeException e) {
      background.close();
      throw e;
    }
    // Apart, because each may wait for a silent member.
    keepUp(this::supervise);
    keepUp(this::keepClockInStep);
    keepUp(orphans::sweep);
  }

  /** The cluster's time, in nanoseconds since 1970. This does no I/O. */
  public long now() {
    return clock.now();
  }

  public boolean isUp() {
    return session.isRunning();
  }

  Session session() {
    if (suspended != null && ExitWatch.areHooksRunning()) {
      change(this::resume);
    }
    return session;
  }

  /** Makes a blocking call that ends by a deadline. */
  <T extends @Nullable Object> T call(Deadline deadline, Function<Session, T> call)
      throws ExecutionException, TimeoutException {
    Session current = session();
    return calls.make(current, deadline, () -> call.apply(current));
  }

  public HazelcastInstance instance() {
    return session().instance();
  }

  /** Whether Hazelcast may send a request again after a reconnection, when its lock is gone. */
  public boolean mayReplay() {
    return session.isClient() && !(target instanceof RemoteCluster);
  }

  public long timeoutNanos() {
    return timeoutNanos;
  }

  /** How long a caller waits for a lock whose member keeps answering. */
  long lockWaitNanos() {
    return Math.max(LOCK_WAIT, timeoutNanos);
  }

  /** How long a call on every entry may take. */
  long longWaitNanos() {
    return Math.max(LONG_WAIT, timeoutNanos);
  }

  String description() {
    return description;
  }

  SilentMembers silentMembers() {
    return silentMembers;
  }

  Orphans orphans() {
    return orphans;
  }

  /** Whether the members have refused a lock for the length of its lease. */
  boolean capsLockLeases() {
    return capsLockLeases;
  }

  void noteCappedLockLeases() {
    capsLockLeases = true;
  }

  void close() {
    closed = true;
    background.close();
    UUID listener = restartListener;
    if (listener != null && isUp()) {
      session.instance().getLifecycleService().removeLifecycleListener(listener);
    }
    stop(session.instance());
  }

  /** Starts on a daemon thread, so that most of Hazelcast's threads are daemons too. */
  private Session start() {
    CompletableFuture<Session> started = new CompletableFuture<>();
    FutureTask<?> starting = new FutureTask<>(() -> launch(started), null);
    background.execute(starting);
    // A member that we start takes as long to join as its own settings allow.
    if (target.isOurClient() || !target.isOurs()) {
      var unused = started.orTimeout(timeoutNanos + START_ALLOWANCE, NANOSECONDS);
    }
    try {
      return started.join();
    } catch (CompletionException e) {
      starting.cancel(true);
      throw new StoreUnreachableException(
          "Cannot reach "
              + description
              + " ("
              + e.getCause()
              + "); check that it is running, and that its name and addresses are right",
          e.getCause());
    }
  }

  private void launch(CompletableFuture<Session> started) {
    HazelcastInstance launched = null;
    try {
      launched = target.start();
      clock.synchronize(launched);
      if (!started.complete(new Session(launched))) {
        stop(launched);
      }
    } catch (RuntimeException | Error e) {
      try {
        if (launched != null) {
          stop(launched);
        }
      } finally {
        started.completeExceptionally(e);
      }
    }
  }

  private void watchForRestarts() {
    if (session.isClient()) {
      restartListener = session.instance().getLifecycleService().addLifecycleListener(this::heard);
    }
  }

  /** A client that has reconnected by itself does not say whether the cluster is a new one. */
  private void heard(LifecycleEvent event) {
    if (event.getState() == LifecycleState.CLIENT_CONNECTED) {
      change(() -> session = session.next());
    }
  }

  private void keepUp(Runnable task) {
    var unused =
        background.housekeep(
            description,
            () -> {
              try {
                if (suspended == null) {
                  task.run();
                }
              } catch (RuntimeException e) {
                // Callers hear of the outage from their own calls, and the next tick tries again.
                LOG.log(Level.DEBUG, () -> "No answer from " + description, e);
              }
            });
  }

  private void supervise() {
    if (endsWithApplication && exit.hasApplicationEnded() && !ExitWatch.areHooksRunning()) {
      change(this::suspend);
    } else if (!isUp() && target.isOurClient() && !closed) {
      change(this::reconnect);
    }
  }

  private void keepClockInStep() {
    if (isUp()) {
      clock.keepInStep(session.instance());
    }
  }

  private void change(Runnable change) {
    changing.lock();
    try {
      change.run();
    } finally {
      changing.unlock();
    }
  }

  private void suspend() {
    suspended = instance -> {};
    try {
      suspended = target.save(session.instance());
    } finally {
      stop(session.instance());
    }
  }

  private void resume() {
    Consumer<HazelcastInstance> restore = suspended;
    if (restore != null && !closed) {
      try {
        Session next = start();
        restore.accept(next.instance());
        session = next;
      } finally {
        suspended = null;
      }
    }
  }

  private void reconnect() {
    if (!lost) {
      lost = true;
      LOG.log(Level.WARNING, "Lost " + description + "; calls fail until it is back");
    }
    session = start();
    lost = false;
    LOG.log(Level.INFO, "Connected again to " + description);
    if (closed) {
      stop(session.instance()); // close() saw the old one.
    } else {
      watchForRestarts();
    }
  }

  private void stop(HazelcastInstance stopping) {
    if (target.isOurs()) {
      stopping.shutdown();
    }
  }
}
