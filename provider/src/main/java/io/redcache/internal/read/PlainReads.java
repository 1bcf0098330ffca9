package io.redcache.internal.read;

import io.redcache.internal.context.CacheContext;
import io.redcache.internal.read.PlainRead.Result;
import io.redcache.internal.read.PlainWait.Pause;
import io.redcache.internal.refresh.Elections;
import io.redcache.internal.refresh.LoadCap;
import io.redcache.internal.refresh.LoadCap.Turn;
import io.redcache.internal.refresh.Miss;
import io.redcache.internal.refresh.Misses;
import io.redcache.internal.refresh.Misses.Answerer;
import io.redcache.internal.refresh.Patience;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Store;
import io.redcache.internal.time.Nanos;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Reads with no loader, whose caller is expected to answer a miss with a put. */
public final class PlainReads<K, V> {
  /** Keeps a deadline on {@link System#nanoTime} from overflowing. */
  private static final long LONGEST_WAIT = Nanos.FOREVER / 2;

  private static final int WAKING_THREADS = 8;

  /** The value of a hit, or else the miss, if anything need be kept of it. */
  public record Answer<K, V>(@Nullable V value, @Nullable Miss<K> miss) {}

  private final CacheContext<K, V> context;
  private final Store<K, V> store;
  private final Serving<K, V> serving;
  private final Elections<K> elections;
  private final Patience patience;
  private final Misses<K> misses;
  private final LoadCap cap;

  /** Few threads, since thousands of reads may wake together. */
  private final Executor wakeUps;

  public PlainReads(
      CacheContext<K, V> context,
      Serving<K, V> serving,
      Elections<K> elections,
      Misses<K> misses,
      LoadCap cap) {
    this.context = context;
    this.serving = serving;
    this.elections = elections;
    this.misses = misses;
    this.cap = cap;
    store = context.store();
    patience = elections.patience();
    wakeUps = context.background().newBoundedPool("waiter", WAKING_THREADS, Integer.MAX_VALUE);
  }

  public @Nullable V get(K key) {
    Entry entry = store.get(key);
    if (entry == null && !patience.electsWhenCold(key) && !cap.isSet()) {
      misses.missedUnprotected(key, null);
      serving.miss(null, 0);
      return null;
    }
    if (entry == null) {
      return get(key, null, Answerer.THIS_THREAD).value();
    }
    long now = store.now();
    if (now >= entry.refreshAt() && misses.own(key) != null) {
      return get(key, entry, Answerer.THIS_THREAD).value();
    }
    // Hits under an idle timeout or in the window end here, with nothing allocated.
    Serving.Action action = serving.decide(key, entry, now);
    return action == Serving.Action.SERVE
        ? serving.hit(entry, now)
        : stand(key, entry, now, action);
  }

  /** As {@link #get}, for a framework that keeps the miss. */
  public Answer<K, V> lookUp(K key) {
    return get(key, store.get(key), Answerer.FRAMEWORK);
  }

  /**
   * Never blocks. Only a framework's read waits for another caller, and only under full protection.
   */
  public CompletableFuture<Answer<K, V>> getAsync(K key, Answerer answerer) {
    K own = store.keys().copy(key);
    CompletableFuture<Answer<K, V>> result = new CompletableFuture<>();
    context.stepAsync(
        result,
        () -> {
          PlainRead<K, V> read = read(own, store.get(own), false);
          boolean waits = answerer == Answerer.FRAMEWORK && patience.protects(own);
          var wait = waitOf(read, System.nanoTime(), waits, false);
          var unused =
              result.exceptionally(
                  failure -> {
                    wait.abort(failure);
                    return new Answer<>(null, null);
                  });
          follow(read, wait, answerer, result);
        });
    return result;
  }

  public Map<K, V> getAll(List<K> keys) {
    Map<K, Entry> entries = store.getAll(keys);
    List<PlainRead<K, V>> reads = new ArrayList<>(keys.size());
    for (K key : keys) {
      PlainRead<K, V> read = new PlainRead<>(context, serving, elections, misses, key, true);
      read.examine(entries.get(key), true);
      reads.add(read);
    }
    elections.holdAll(reads);
    boolean loads =
        reads.stream()
            .map(read -> read.miss(false))
            .anyMatch(miss -> miss != null && miss.isElected());
    long since = System.nanoTime();
    Map<K, V> values = new HashMap<>();
    for (PlainRead<K, V> read : reads) {
      // Once others may be waiting for our put, we must not wait for theirs.
      Answer<K, V> answer = await(read, since, !loads, Answerer.THIS_THREAD);
      loads |= answer.miss() != null && answer.miss().isElected();
      values.computeIfAbsent(read.key(), unused -> answer.value());
    }
    return values;
  }

  /** The old value, for a caller whose own load has failed. */
  public @Nullable V fallback(K key) {
    return serving.fallback(key, true);
  }

  private Answer<K, V> get(K key, @Nullable Entry entry, Answerer answerer) {
    return conclude(read(key, entry, answerer == Answerer.THIS_THREAD), answerer);
  }

  private @Nullable V stand(K key, Entry entry, long now, Serving.Action action) {
    PlainRead<K, V> read = new PlainRead<>(context, serving, elections, misses, key, false);
    read.act(entry, now, action);
    elections.hold(read);
    return conclude(read, Answerer.THIS_THREAD).value();
  }

  private Answer<K, V> conclude(PlainRead<K, V> read, Answerer answerer) {
    return mustWait(read)
        ? await(read, System.nanoTime(), true, answerer)
        : answer(read, answerer, null);
  }

  private PlainRead<K, V> read(K key, @Nullable Entry entry, boolean onOwnThread) {
    PlainRead<K, V> read = new PlainRead<>(context, serving, elections, misses, key, false);
    read.examine(entry, onOwnThread);
    elections.hold(read);
    return read;
  }

  private boolean mustWait(PlainRead<K, V> read) {
    return read.result() == Result.PENDING || (read.result() == Result.MISS && cap.isSet());
  }

  private Answer<K, V> await(
      PlainRead<K, V> read, long since, boolean forOthers, Answerer answerer) {
    if (!mustWait(read)) {
      return answer(read, answerer, null);
    }
    PlainWait<K, V> wait = waitOf(read, since, forOthers, true);
    try {
      for (Pause pause = wait.next(); pause != null && sitOut(pause); pause = wait.next()) {
        wait.resume();
      }
    } catch (RuntimeException | Error e) {
      wait.abort(e);
      throw e;
    }
    return answer(read, answerer, wait.finish());
  }

  private void follow(
      PlainRead<K, V> read,
      PlainWait<K, V> wait,
      Answerer answerer,
      CompletableFuture<Answer<K, V>> result) {
    Pause pause = wait.next();
    if (pause == null) {
      Answer<K, V> answer = answer(read, answerer, wait.finish());
      if (!result.complete(answer) && answer.miss() != null) {
        misses.release(answer.miss(), null);
      }
      return;
    }
    // The store's future is shared, and may complete on a thread that holds the key's lock.
    CompletableFuture<Void> over = new CompletableFuture<>();
    var unusedEnd =
        pause.until().whenCompleteAsync((value, failure) -> over.complete(null), wakeUps);
    Future<?> timer =
        pause.nanos() == Nanos.FOREVER
            ? over
            : context
                .background()
                .after(pause.nanos(), () -> wakeUps.execute(() -> over.complete(null)));
    var unused =
        over.thenRun(
            () -> {
              timer.cancel(false);
              context.stepAsync(
                  result,
                  () -> {
                    wait.resume();
                    follow(read, wait, answerer, result);
                  });
            });
  }

  private PlainWait<K, V> waitOf(
      PlainRead<K, V> read, long since, boolean forOthers, boolean onOwnThread) {
    long limit = forOthers ? Math.min(LONGEST_WAIT, patience.waitFor(read.key(), read.entry())) : 0;
    return new PlainWait<>(context, elections, cap, read, since + limit, onOwnThread);
  }

  private Answer<K, V> answer(PlainRead<K, V> read, Answerer answerer, @Nullable Turn turn) {
    Miss<K> miss = read.miss(turn != null);
    if (miss != null) {
      misses.remember(miss, answerer, turn);
    }
    return new Answer<>(read.answer(), miss);
  }

  /** Returns false if interrupted. */
  private static boolean sitOut(Pause pause) {
    try {
      pause.until().get(pause.nanos(), TimeUnit.NANOSECONDS);
      return true;
    } catch (ExecutionException | TimeoutException e) {
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
