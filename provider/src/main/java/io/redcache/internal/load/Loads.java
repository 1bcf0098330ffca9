package io.redcache.internal.load;

import io.redcache.internal.context.CacheContext;
import io.redcache.internal.load.LoadCandidate.Aim;
import io.redcache.internal.pipeline.Publisher;
import io.redcache.internal.refresh.Advice;
import io.redcache.internal.refresh.Elections;
import io.redcache.internal.refresh.LoadCap;
import io.redcache.internal.statistics.Counter;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Lease;
import io.redcache.internal.store.Lease.Holder;
import io.redcache.internal.store.LeaseRequest;
import io.redcache.internal.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** The steps of one cache's loads: stand for election, run, and wait. */
public final class Loads<K, V> {
  private final CacheContext<K, V> context;
  private final Store<K, V> store;
  private final Elections<K> elections;
  private final InFlight<K> inFlight;
  private final Endings<K, V> endings;
  private final LoadRunner<K, V> runner;
  private final Waits<K, V> waits;

  public Loads(
      CacheContext<K, V> context,
      Elections<K> elections,
      Publisher<K, V> publisher,
      LoadCap cap,
      Advice advice) {
    this.context = context;
    this.elections = elections;
    store = context.store();
    inFlight = new InFlight<>(context, elections);
    endings = new Endings<>(context, publisher, elections, inFlight);
    runner = new LoadRunner<>(context, endings, cap, advice);
    waits = new Waits<>(context, runner, this::takeOver);
  }

  // Standing for election. Each candidate must be elected, or else abandoned.

  /** Stands to refresh an entry that can still be served, unless the known lease rules that out. */
  public @Nullable LoadCandidate<K> toRefresh(K key, Entry entry, @Nullable Lease known, long now) {
    LeaseRequest request = elections.toRefresh(key, entry, known, now, Holder.LOAD);
    return request == null
        ? null
        : new LoadCandidate<>(
            context, elections, inFlight, store.keys().copy(key), Aim.REFRESH, request);
  }

  /** Stands to lead the key's load, or else to follow it. */
  public LoadCandidate<K> toShare(K key, @Nullable Entry entry, long now) {
    return candidate(key, entry, now, Aim.SHARE);
  }

  /** Stands to lead a load that beats any in flight. */
  LoadCandidate<K> toReplace(K key, @Nullable Entry entry, long now) {
    return candidate(key, entry, now, Aim.REPLACE);
  }

  public void elect(LoadCandidate<K> candidate) {
    elections.hold(candidate);
  }

  /** If this fails, the caller abandons the candidates. */
  public void electAll(List<LoadCandidate<K>> candidates) {
    elections.holdAll(candidates);
  }

  /** Ends the loads that these candidates lead or have asked for, and that will not be run. */
  public void abandon(List<LoadCandidate<K>> candidates) {
    candidates.forEach(elections::withdraw);
    endings.abandon(led(candidates));
  }

  // Running. Each method runs, in one batch, the loads that its candidates lead.

  /**
   * For a caller that will wait.
   *
   * @param mayLeave whether it might stop waiting, and so must not be the one that loads
   */
  public void run(List<LoadCandidate<K>> candidates, Loader<K, V> loader, boolean mayLeave) {
    List<Load<K>> led = led(candidates);
    if (!led.isEmpty()) {
      runner.run(led, loader, mayLeave);
    }
  }

  /** As {@link #run(List, Loader, boolean)}, for one key. */
  public void run(LoadCandidate<K> candidate, Loader<K, V> loader, boolean mayLeave) {
    if (candidate.leads()) {
      runner.run(List.of(candidate.load()), loader, mayLeave);
    }
  }

  /**
   * Readies a loader to run on another thread. If a loader asks for it and then waits, it must not
   * queue behind that one's turn.
   */
  public Loader<K, V> detach(Loader<K, V> loader) {
    return runner.isInLoaderWithTurn() ? loader.borrowingTurn() : loader;
  }

  /** For a caller that must not block. */
  public void runDetached(LoadCandidate<K> candidate, Loader<K, V> loader) {
    if (candidate.leads()) {
      runner.submit(List.of(candidate.load()), loader);
    }
  }

  /** For readers that have gone on with the old value. */
  public void refreshInBackground(List<LoadCandidate<K>> candidates, Loader<K, V> loader) {
    List<Load<K>> led = led(candidates);
    if (!led.isEmpty() && runner.submit(led, loader)) {
      context.statistics().add(Counter.BACKGROUND_REFRESHES, led.size());
    }
  }

  /** On this thread, whatever the timeouts. */
  void runHere(List<LoadCandidate<K>> candidates, Loader<K, V> loader) {
    List<Load<K>> led = led(candidates);
    if (!led.isEmpty()) {
      runner.runHere(led, loader);
    }
  }

  /** Loads for an entry processor, which holds the key's lock and stores the value itself. */
  public @Nullable V loadUnshared(K key, Loader<K, V> loader) {
    return runner.loadUnshared(key, loader);
  }

  Executor executor() {
    return runner.executor();
  }

  // Waiting

  /** Returns the result of a candidate's load, or null after {@code nanos} of real time. */
  public @Nullable LoadResult await(LoadCandidate<K> candidate, long nanos, Loader<K, V> loader) {
    return waits.await(candidate, nanos, loader);
  }

  public void close() {
    runner.close();
  }

  private LoadCandidate<K> takeOver(K key) {
    LoadCandidate<K> candidate = toReplace(key, store.peek(key), store.now());
    elect(candidate);
    return candidate;
  }

  /** It guesses that there is no lease, since losing the election tells as much as asking would. */
  private LoadCandidate<K> candidate(K key, @Nullable Entry entry, long now, Aim aim) {
    return new LoadCandidate<>(
        context,
        elections,
        inFlight,
        store.keys().copy(key),
        aim,
        elections.over(key, null, entry, now, Holder.LOAD));
  }

  private static <K> List<Load<K>> led(List<LoadCandidate<K>> candidates) {
    List<Load<K>> led = new ArrayList<>(candidates.size());
    for (LoadCandidate<K> candidate : candidates) {
      if (candidate.leads()) {
        led.add(candidate.load());
      }
    }
    return led;
  }
}
