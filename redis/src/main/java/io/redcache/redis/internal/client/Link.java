package io.redcache.redis.internal.client;

import io.lettuce.core.RedisChannelHandler;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.api.StatefulConnection;
import io.lettuce.core.protocol.AsyncCommand;
import io.lettuce.core.protocol.RedisCommand;
import io.redcache.remote.internal.server.StoreUnreachableException;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * One connection to one server. It never reconnects and never resends, so a command runs at most
 * once. The first timeout closes it, which fails every command that is still waiting.
 */
final class Link {
  private static final long NANOS_PER_MILLI = 1_000_000;

  private final Address address;
  private final StatefulConnection<byte[], byte[]> connection;
  private final AtomicBoolean closed = new AtomicBoolean();
  private final CompletableFuture<Void> released = new CompletableFuture<>();

  /** The server's time less ours. It errs low, so a deadline comes no later there than here. */
  private volatile long clockOffsetMillis;

  Link(Address address, StatefulConnection<byte[], byte[]> connection) {
    this.address = address;
    this.connection = connection;
  }

  Address address() {
    return address;
  }

  boolean isOpen() {
    return !closed.get() && connection.isOpen();
  }

  Answer call(Request request, Deadline deadline) {
    return await(send(request, false, false, deadline), deadline);
  }

  /**
   * Sends a request without waiting.
   *
   * @param asking whether the request follows an {@code ASK}
   */
  CompletableFuture<List<Object>> send(
      Request request, boolean withSource, boolean asking, Deadline deadline) {
    long serverDeadline = deadline.nanoTime() / NANOS_PER_MILLI + clockOffsetMillis;
    AsyncCommand<byte[], byte[], List<Object>> command =
        request.toCommand(withSource, serverDeadline);
    if (asking) {
      // As one batch, or another thread's command could use up the ASKING.
      connection.dispatch(
          List.<RedisCommand<byte[], byte[], ?>>of(
              Request.of("ASKING").toCommand(false, 0), command));
    } else {
      connection.dispatch(command);
    }
    return command;
  }

  /**
   * Waits for a reply.
   *
   * @throws Refusal if the server refused
   * @throws StoreUnreachableException if it is unknown whether the command ran
   */
  Answer await(Future<List<Object>> reply, Deadline deadline) {
    try {
      return new Answer(deadline.await(reply));
    } catch (TimeoutException e) {
      close();
      throw new StoreUnreachableException(
          "Redis at " + address + " did not answer within " + RedisKeys.TIMEOUT.name(), e);
    } catch (ExecutionException | CancellationException e) {
      if (e.getCause() instanceof RedisCommandExecutionException refusal) {
        throw new Refusal(address, String.valueOf(refusal.getMessage()));
      }
      close();
      throw new StoreUnreachableException(
          "The connection to Redis at " + address + " was lost", e.getCause());
    }
  }

  /** Reads the server's clock, which also shows that the link is alive. */
  void synchronize(Deadline deadline) {
    Answer time = call(Request.of("TIME"), deadline);
    long serverMillis = time.number(0) * 1000 + time.number(1) / 1000;
    clockOffsetMillis = serverMillis - System.nanoTime() / NANOS_PER_MILLI;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // It completes the future that whenClosed gives.
  void close() {
    if (closed.compareAndSet(false, true)) {
      if (((RedisChannelHandler<?, ?>) connection).isClosed()) {
        released.complete(null); // Lettuce's shutdown came first, and it would log a second close.
      } else {
        connection.closeAsync().whenComplete((done, failure) -> released.complete(null));
      }
    }
  }

  CompletableFuture<Void> whenClosed() {
    return released;
  }
}
