package io.redcache.lab.load;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import javax.cache.Cache;

/**
 * What goes wrong, and when, while 200 threads read a {@link HotPage} 2,000 times a second.
 *
 * @param length how long requests arrive for
 * @param warm whether the page is cached at the start
 * @param events in order of time
 */
public record Script(Duration length, boolean warm, List<Event> events) {
  /** How long a healthy backend takes. */
  public static final Duration LOAD_TIME = Duration.ofMillis(100);

  /** How long a slow one takes. */
  public static final Duration SLOW_LOAD_TIME = Duration.ofMillis(800);

  /** The backend's connections. Further loads queue. */
  public static final int POOL = 50;

  /** The numbers, for a heading. */
  public static final String NUMBERS =
      "One hot key, get-then-put, 200 threads, 2,000 reads/s, TTL 2 s, load 100 ms, pool of "
          + POOL;

  private static final int THREADS = 200;
  private static final int RATE = 2_000;

  /** Time for every JVM to start its threads. */
  private static final long LEAD_MILLIS = 400;

  /**
   * Something done to the backend or the cache.
   *
   * @param second when, from the start
   * @param action what
   */
  public record Event(int second, BiConsumer<Backend, Cache<String, Long>> action) {
    /** {@return a removal of the page} */
    public static Event removal(int second) {
      return new Event(second, (backend, cache) -> cache.remove(HotPage.KEY));
    }

    /** {@return a change to the backend} */
    public static Event change(int second, Consumer<Backend> change) {
      return new Event(second, (backend, cache) -> change.accept(backend));
    }
  }

  /** Plays the script in real time, to readers in this JVM. */
  public Observed play(Cache<String, Long> cache) throws InterruptedException, ExecutionException {
    Backend backend = new Backend(LOAD_TIME, POOL);
    return play(backend, cache, List.of(new HotPage(cache, () -> backend.load(0, false))));
  }

  /** Plays the script in real time. The readers share the threads and the rate between them. */
  public Observed play(Backend backend, Cache<String, Long> cache, List<? extends Readers> all)
      throws InterruptedException, ExecutionException {
    long start = System.currentTimeMillis() + LEAD_MILLIS;
    long origin = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(LEAD_MILLIS);
    List<FutureTask<Readers.Seen>> serving = new ArrayList<>();
    for (Readers readers : all) {
      serving.add(
          inBackground(() -> readers.serve(share(THREADS, all), share(RATE, all), start, length)));
    }
    List<Readers.Seen> seen = new ArrayList<>();
    if (warm) {
      cache.put(HotPage.KEY, 0L);
      seen.add(new Readers.Seen(0, Map.of(0L, System.currentTimeMillis()), Map.of()));
    }
    for (Event event : events) {
      // What holds from the start is in place before the first request.
      HotPage.sleepUntil(event.second() == 0 ? 0 : start + event.second() * 1_000L);
      event.action().accept(backend, cache);
    }
    for (FutureTask<Readers.Seen> task : serving) {
      seen.add(task.get());
    }
    return new Observed(origin, backend.loads(), seen);
  }

  /** Starts a task on a thread of its own. */
  public static <T> FutureTask<T> inBackground(Callable<T> work) {
    FutureTask<T> task = new FutureTask<>(work);
    Thread thread = new Thread(task);
    thread.setDaemon(true);
    thread.start();
    return task;
  }

  private static int share(int total, List<?> among) {
    return (total + among.size() - 1) / among.size();
  }
}
