package io.redcache.redis.internal.client;

import io.redcache.remote.internal.server.StoreUnreachableException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/**
 * Work that one caller does for all who need it at the same time, such as connecting. The others
 * share its result or its failure, and wait no longer than their own deadlines.
 */
final class Shared<T> {
  private final AtomicReference<@Nullable CompletableFuture<T>> running = new AtomicReference<>();

  T run(Deadline deadline, Supplier<T> work) {
    CompletableFuture<T> mine = new CompletableFuture<>();
    CompletableFuture<T> theirs = running.compareAndExchange(null, mine);
    if (theirs != null) {
      return join(theirs, deadline);
    }
    try {
      T result = work.get();
      running.set(null);
      mine.complete(result);
      return result;
    } catch (RuntimeException | Error e) {
      running.set(null);
      mine.completeExceptionally(e);
      throw e;
    }
  }

  private T join(CompletableFuture<T> theirs, Deadline deadline) {
    try {
      return deadline.await(theirs);
    } catch (TimeoutException e) {
      throw new StoreUnreachableException(
          "No connection to Redis within " + RedisKeys.TIMEOUT.name(), e);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException failure ? failure : new CacheException(e);
    }
  }
}
