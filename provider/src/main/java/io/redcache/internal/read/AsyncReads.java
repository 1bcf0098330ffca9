package io.redcache.internal.read;

import io.redcache.internal.context.CacheContext;
import io.redcache.internal.context.LoadObserver;
import io.redcache.internal.load.LoadCandidate;
import io.redcache.internal.load.Loader;
import io.redcache.internal.load.Loads;
import io.redcache.internal.store.Entry;
import io.redcache.internal.time.Nanos;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Reads with a loader, for callers that must not block. Each caller gets a future of its own. */
public final class AsyncReads<K, V> {
  private final CacheContext<K, V> context;
  private final Serving<K, V> serving;
  private final Loads<K, V> loads;

  public AsyncReads(CacheContext<K, V> context, Serving<K, V> serving, Loads<K, V> loads) {
    this.context = context;
    this.serving = serving;
    this.loads = loads;
  }

  public CompletableFuture<@Nullable V> get(K key, Loader<K, V> loader) {
    var read = new LoadingRead<>(context, serving, loads, context.store().keys().copy(key), false);
    CompletableFuture<@Nullable V> result = new CompletableFuture<>();
    Loader<K, V> detached = loads.detach(loader);
    context.stepAsync(result, () -> follow(read, context.store().get(read.key), detached, result));
    return result;
  }

  private void follow(
      LoadingRead<K, V> read,
      @Nullable Entry entry,
      Loader<K, V> loader,
      CompletableFuture<@Nullable V> result) {
    read.decide(entry);
    LoadCandidate<K> candidate = read.candidate();
    if (candidate == null || !read.waits()) {
      loads.refreshInBackground(candidate == null ? List.of() : List.of(candidate), loader);
      result.complete(read.value());
      return;
    }
    loads.runDetached(candidate, loader);
    if (read.patience() != Nanos.FOREVER) {
      Future<?> timer =
          context
              .background()
              .after(
                  read.patience(),
                  () -> context.stepAsync(result, () -> takeOldValue(read, result)));
      var unused = result.whenComplete((value, failure) -> timer.cancel(false));
    }
    LoadObserver.Span span =
        candidate.leads() ? LoadObserver.Span.NONE : context.startSpan(LoadObserver.Activity.WAIT);
    var unused =
        candidate
            .whenDone()
            .thenAccept(
                how -> {
                  span.end(null);
                  context.stepAsync(
                      result,
                      () -> {
                        if (read.accept(how)) {
                          result.complete(read.value());
                        } else {
                          follow(read, context.store().peek(read.key), loader, result);
                        }
                      });
                });
  }

  private void takeOldValue(LoadingRead<K, V> read, CompletableFuture<@Nullable V> result) {
    V old = read.takeOldValue();
    if (old != null) {
      result.complete(old);
    }
  }
}
