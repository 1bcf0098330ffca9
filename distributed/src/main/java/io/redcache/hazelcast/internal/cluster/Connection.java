package io.redcache.hazelcast.internal.cluster;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.hazelcast.core.HazelcastInstance;
import io.redcache.internal.time.Background;
import io.redcache.internal.time.Nanos;
import java.lang.System.Logger.Level;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.FutureTask;
import javax.cache.CacheException;

/** A running member or client, and its cluster's clock. A client of ours that stops is replaced. */
public final class Connection {
  private static final System.Logger LOG = System.getLogger("io.redcache");

  /** How much longer than the timeout a client may take to start, in a JVM that is still cold. */
  private static final long START_ALLOWANCE = 10 * Nanos.SECOND;

  private final Target target;
  private final String description;
  private final long timeoutNanos;
  private final ClusterClock clock;
  private final boolean endsWithApplication;
  private final ExitWatch exit = new ExitWatch();
  private final Background background = new Background(Connection.class.getClassLoader());

  private volatile HazelcastInstance instance;
  private volatile boolean closed;
  private volatile boolean lost;

  Connection(ClusterSettings settings) {
    target = settings.target();
    description = target.describe();
    timeoutNanos = Nanos.of(settings.timeout());
    clock = new ClusterClock(timeoutNanos);
    try {
      instance = start();
      // Asked only now, because a client that has stopped refuses to give its name.
      endsWithApplication = ExitWatch.covers(instance.getName());
    } catch (RuntimeException e) {
      background.close();
      throw e;
    }
    var unused = background.housekeep(description, this::supervise);
  }

  /** The cluster's time, in nanoseconds since 1970. This does no I/O. */
  public long now() {
    return clock.now();
  }

  public boolean isUp() {
    return instance.getLifecycleService().isRunning();
  }

  HazelcastInstance instance() {
    return instance;
  }

  long timeoutNanos() {
    return timeoutNanos;
  }

  String description() {
    return description;
  }

  void close() {
    closed = true;
    background.close();
    stop(instance);
  }

  /** Starts on a daemon thread, so that most of Hazelcast's threads are daemons too. */
  private HazelcastInstance start() {
    CompletableFuture<HazelcastInstance> started = new CompletableFuture<>();
    FutureTask<?> starting = new FutureTask<>(() -> launch(started), null);
    background.execute(starting);
    if (target.isOurClient()) {
      var unused = started.orTimeout(timeoutNanos + START_ALLOWANCE, NANOSECONDS);
    }
    try {
      return started.join();
    } catch (CompletionException e) {
      starting.cancel(true);
      throw new CacheException(
          "Cannot reach "
              + description
              + " ("
              + e.getCause()
              + "); check that it is running, and that its name and addresses are right",
          e.getCause());
    }
  }

  private void launch(CompletableFuture<HazelcastInstance> started) {
    HazelcastInstance launched = null;
    try {
      launched = target.start();
      clock.synchronize(launched);
      if (!started.complete(launched)) {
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

  private void supervise() {
    try {
      if (endsWithApplication && exit.hasApplicationEnded()) {
        close();
      } else if (isUp()) {
        clock.keepInStep(instance);
      } else if (target.isOurClient() && !closed) {
        reconnect();
      }
    } catch (RuntimeException e) {
      // Callers hear of the outage from their own calls, and the next tick tries again.
      LOG.log(Level.DEBUG, () -> "No answer from " + description, e);
    }
  }

  private void reconnect() {
    if (!lost) {
      lost = true;
      LOG.log(Level.WARNING, "Lost " + description + "; calls fail until it is back");
    }
    instance = start();
    lost = false;
    LOG.log(Level.INFO, "Connected again to " + description);
    if (closed) {
      stop(instance); // close() saw the old one.
    }
  }

  private void stop(HazelcastInstance stopping) {
    if (target.isOurs()) {
      stopping.shutdown();
    }
  }
}
