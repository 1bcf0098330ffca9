package io.redcache.redis.internal.client;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.redcache.internal.time.Background;
import io.redcache.remote.internal.server.Backlog;
import io.redcache.remote.internal.server.StoreUnreachableException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/**
 * One manager's way to Redis. It connects again after any failure.
 *
 * <p>Every call ends within the timeout. It throws {@link StoreUnreachableException} if the server
 * is silent or cannot serve, and a plain {@link CacheException} if the server refuses us.
 */
public final class Client implements AutoCloseable {
  /** What an ACL user needs. */
  public static final String ACL_RULES =
      "~redcache:* &redcache:* +@read +@write +@scripting +@pubsub +@connection +time +cluster|slots -@dangerous";

  private static final System.Logger LOG = System.getLogger("io.redcache");
  private static final long CHECK_PERIOD_NANOS = SECONDS.toNanos(2);

  private static volatile boolean classesAreLoaded;

  /** A call that timed out, and when. */
  private record Silence(StoreUnreachableException failure, long at) {}

  private final Duration timeout;
  private final Topology topology;
  private final Subscriptions subscriptions;
  private final Background background;
  private final Future<?> upkeep;
  private volatile boolean reachable;
  private volatile @Nullable Silence silence;
  private volatile long checkedAt = System.nanoTime();
  private volatile boolean closed;

  private Client(RedisSettings settings, Background background) {
    this.background = background;
    timeout = settings.timeout();
    Dialer dialer = new Dialer(settings);
    topology = new Topology(settings.uri(), dialer);
    subscriptions = new Subscriptions(topology, dialer, timeout);
    upkeep = background.housekeep("(the Redis connection)", this::keepUp);
  }

  /** Connects. */
  public static Client open(RedisSettings settings, Background background) {
    Client client = new Client(settings, background);
    try {
      Duration patience = classesAreLoaded ? settings.timeout() : settings.firstTimeout();
      client.explaining(() -> client.topology.masters(Deadline.after(patience)));
      return client;
    } catch (RuntimeException e) {
      client.close();
      throw e;
    } finally {
      classesAreLoaded = true;
    }
  }

  public Duration timeout() {
    return timeout;
  }

  public boolean isCluster() {
    return explaining(() -> topology.isCluster(Deadline.after(timeout)));
  }

  public Answer call(Request request) {
    return explaining(() -> answered(new Exchange(topology, request, Deadline.after(timeout))));
  }

  /** Sends all requests before it waits for any. If this throws, any of them may have run. */
  public List<Answer> callAll(List<Request> requests) {
    Deadline deadline = Deadline.after(timeout);
    return explaining(
        () -> {
          List<Exchange> sent =
              requests.stream().map(each -> new Exchange(topology, each, deadline)).toList();
          return sent.stream().map(this::answered).toList();
        });
  }

  /**
   * Sends a request that is safe to run twice, without waiting. It tries again once, and never
   * fails.
   */
  public void post(Request request) {
    Runnable again = () -> background.execute(() -> quietly(() -> call(request)));
    if (reachable) {
      quietly(() -> Exchange.post(topology, request, Deadline.after(timeout), again));
    } else {
      again.run(); // Even sending would wait, to find the master again.
    }
  }

  /** Fails unless every master answers, so that an outage of one does not seem to have ended. */
  public void pingMasters() {
    Deadline deadline = Deadline.after(timeout);
    explaining(
        () ->
            topology.masters(deadline).stream()
                .map(master -> topology.link(master, deadline).call(Request.of("PING"), deadline))
                .toList());
  }

  /** Whether the latest call was answered. */
  public boolean isReachable() {
    return reachable;
  }

  /** Subscribes to a shard channel. If this throws, the subscription is made when it can be. */
  public void subscribe(byte[] channel, Subscriber subscriber) {
    explaining(
        () -> {
          subscriptions.add(channel, subscriber);
          return subscriber;
        });
  }

  public void unsubscribe(byte[] channel, Subscriber subscriber) {
    subscriptions.remove(channel, subscriber);
  }

  @Override
  public void close() {
    closed = true;
    upkeep.cancel(false);
    topology.close();
  }

  private Answer answered(Exchange exchange) {
    Answer answer = exchange.await();
    if (!reachable) {
      reachable = true;
    }
    return answer;
  }

  private <T> T explaining(Supplier<T> call) {
    if (closed) {
      throw Dialer.closedFailure();
    }
    requireNoSilenceSince(Backlog.takeQueuedAt());
    try {
      return call.get();
    } catch (Refusal e) {
      if (e.isTransient()) {
        reachable = false;
        topology.doubt();
      }
      throw e.explained();
    } catch (StoreUnreachableException e) {
      if (e.getCause() instanceof TimeoutException) {
        silence = new Silence(e, System.nanoTime());
      }
      reachable = false;
      topology.doubt();
      throw e;
    }
  }

  private void requireNoSilenceSince(@Nullable Long queuedAt) {
    Silence latest = silence;
    if (queuedAt != null && latest != null && latest.at() - queuedAt > 0) {
      throw new StoreUnreachableException(
          String.valueOf(latest.failure().getMessage()), latest.failure());
    }
  }

  private void keepUp() {
    if (System.nanoTime() - checkedAt >= CHECK_PERIOD_NANOS) {
      checkedAt = System.nanoTime();
      quietly(subscriptions::check);
      quietly(() -> topology.check(timeout));
    }
    quietly(subscriptions::repair);
  }

  /** Runs a chore whose failure the next caller will meet for itself. */
  public void quietly(Runnable chore) {
    try {
      explaining(
          () -> {
            chore.run();
            return chore;
          });
    } catch (CacheException e) {
      LOG.log(Level.DEBUG, "The next call to Redis will connect again", e);
    }
  }
}
