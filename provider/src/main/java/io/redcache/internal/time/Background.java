package io.redcache.internal.time;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.lang.System.Logger.Level;
import java.lang.ref.WeakReference;
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * One manager's daemon threads, each started on demand and gone when idle or closed.
 *
 * <p>The timer thread never runs user code or I/O, because cached clocks depend on its punctuality.
 * It hands such work to the workers. There is no limit on workers, so whoever uses them must bound
 * its own tasks: one sweep for each cache, one delivery for each listener.
 */
public final class Background implements Executor, AutoCloseable {
  /** The period of housekeeping. */
  public static final long TICK_MILLIS = 250;

  public static final long SLOW_TICK_MILLIS = 4_000;

  private static final System.Logger LOG = System.getLogger("io.redcache");
  private static final long IDLE_SECONDS = 5;

  private final ClassLoader classLoader;
  private final ScheduledThreadPoolExecutor timer;
  private final ExecutorService workers;
  private final Ticker onTimer;
  private final Ticker seldomOnTimer;
  private final Ticker onWorkers;

  /** The latest round of housekeeping, weakly so as to keep no closed cache. For the timer only. */
  private WeakReference<@Nullable Round> round = new WeakReference<>(null);

  public Background(ClassLoader classLoader) {
    this.classLoader = classLoader;
    timer = new ScheduledThreadPoolExecutor(1, threads("timer"), (task, pool) -> {});
    timer.setRemoveOnCancelPolicy(true);
    timer.setKeepAliveTime(IDLE_SECONDS, SECONDS);
    timer.allowCoreThreadTimeOut(true);
    // After close the caller does the work, so that nobody is left waiting for it.
    workers =
        new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            IDLE_SECONDS,
            SECONDS,
            new SynchronousQueue<>(),
            threads("worker"),
            (task, pool) -> task.run());
    onTimer = new Ticker(timer, TICK_MILLIS, Background::runAll);
    seldomOnTimer = new Ticker(timer, SLOW_TICK_MILLIS, Background::runAll);
    onWorkers = new Ticker(timer, TICK_MILLIS, this::startRound);
  }

  /** Runs a task on a worker. */
  @Override
  public void execute(Runnable task) {
    workers.execute(task);
  }

  /** Runs a task on a worker after a delay in real time. */
  public Future<?> after(long nanos, Runnable task) {
    return timer.schedule(() -> execute(task), nanos, NANOSECONDS);
  }

  /** Runs a task that never blocks on the timer thread, at every tick. */
  public Future<?> onTick(Runnable task) {
    return onTimer.add(task);
  }

  /** As {@link #onTick}, every {@link #SLOW_TICK_MILLIS}. */
  public Future<?> onSlowTick(Runnable task) {
    return seldomOnTimer.add(task);
  }

  /** Runs a task on a worker at every tick, unless its last run is still going. */
  public Future<?> housekeep(String cacheName, Runnable task) {
    return housekeep(cacheName, Alarm.atEveryTick(), task);
  }

  /**
   * As {@link #housekeep(String, Runnable)}, but only at the ticks at which an alarm is ringing.
   */
  public Future<?> housekeep(String cacheName, Alarm alarm, Runnable task) {
    AtomicBoolean running = new AtomicBoolean();
    return onWorkers.add(
        () -> {
          if (alarm.isRinging() && running.compareAndSet(false, true)) {
            try {
              alarm.reset();
              task.run();
            } catch (RuntimeException e) {
              LOG.log(Level.WARNING, "Housekeeping of cache '" + cacheName + "' failed", e);
              alarm.ring();
            } finally {
              running.set(false);
            }
          }
        });
  }

  /** Creates a pool that rejects tasks once it is full. The caller shuts it down. */
  public ExecutorService newBoundedPool(String role, int threads, int queued) {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            threads,
            threads,
            IDLE_SECONDS,
            SECONDS,
            new LinkedBlockingQueue<>(queued),
            threads(role));
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  @Override
  public void close() {
    // Ticks stop, but the timeouts of loads still in flight must fire, or their callers would hang.
    timer.shutdown();
    workers.shutdown();
  }

  private static void runAll(List<Runnable> tasks) {
    for (Runnable task : tasks) {
      try {
        task.run();
      } catch (RuntimeException e) {
        LOG.log(Level.WARNING, "A task of the timer failed", e);
      }
    }
  }

  private void startRound(List<Runnable> tasks) {
    Round last = round.get();
    if (last == null || last.isOver()) {
      Round next = new Round(tasks, timer, workers);
      round = new WeakReference<>(next);
      next.staff();
    }
  }

  /**
   * A thread takes nothing from the caller that happens to start it. On Java 17 the caller's
   * access-control context would hold the class loader of every class on its stack.
   */
  @SuppressWarnings("removal") // Where there is no such context, it only runs the action.
  private ThreadFactory threads(String role) {
    AtomicInteger count = new AtomicInteger();
    return task ->
        AccessController.doPrivileged(
            (PrivilegedAction<Thread>)
                () -> newThread(task, "redcache-" + role + "-" + count.incrementAndGet()));
  }

  private Thread newThread(Runnable task, String name) {
    ThreadGroup root = Thread.currentThread().getThreadGroup();
    while (root.getParent() != null) {
      root = root.getParent();
    }
    // Inherited thread-locals would leak one caller's state into another's loads.
    Thread thread = new Thread(root, task, name, 0, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(classLoader);
    return thread;
  }
}
