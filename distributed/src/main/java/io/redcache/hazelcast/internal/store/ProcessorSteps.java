package io.redcache.hazelcast.internal.store;

import com.hazelcast.map.IMap;
import io.redcache.hazelcast.internal.member.LeaseStep;
import io.redcache.hazelcast.internal.member.LockCheck;
import io.redcache.hazelcast.internal.member.RetimeStep;
import io.redcache.hazelcast.internal.member.Step;
import io.redcache.hazelcast.internal.member.StepResult;
import io.redcache.hazelcast.internal.member.SweepStep;
import io.redcache.hazelcast.internal.member.WriteStep;
import io.redcache.internal.store.Written.Status;
import io.redcache.remote.internal.format.Envelope;
import io.redcache.remote.internal.format.Key;
import io.redcache.remote.internal.server.Change;
import io.redcache.remote.internal.server.Change.Requires;
import io.redcache.remote.internal.server.LeaseSwap;
import io.redcache.remote.internal.server.Maps;
import io.redcache.remote.internal.server.Reply;
import io.redcache.remote.internal.server.Retiming;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/** The steps as entry processors: one round trip to each member, however many keys there are. */
final class ProcessorSteps implements Steps {
  private final CacheMaps maps;
  private final StockSteps stock;

  /** The lease records of published loads that are still to be deleted. */
  private final Map<Key, String> published = new ConcurrentHashMap<>();

  ProcessorSteps(CacheMaps maps, StockSteps stock) {
    this.maps = maps;
    this.stock = stock;
  }

  @Override
  public Map<Key, Reply> writeAll(Map<Key, Change> changes) {
    return Steps.inBatches(changes, this::writeBatch);
  }

  @Override
  public Map<Key, LeaseSwap.Result> swapLeases(Map<Key, LeaseSwap> swaps) {
    return Steps.inBatches(
        swaps,
        batch ->
            orOnStock(
                () ->
                    Maps.transform(
                        decode(
                            maps.leases()
                                .await(
                                    map ->
                                        submit(map, new LeaseStep(maps.onLeases(), batch), true))),
                        LeaseStep::resultOf),
                () -> stock.swapLeases(batch)));
  }

  @Override
  public Map<Key, Reply> retimeAll(Map<Key, Retiming> retimings) {
    return Steps.inBatches(
        retimings,
        batch ->
            orOnStock(
                () ->
                    Maps.transform(
                        decode(
                            maps.entries()
                                .await(
                                    map ->
                                        submit(
                                            map, new RetimeStep(maps.onEntries(), batch), false))),
                        StepResult::toReply),
                () -> stock.retimeAll(batch)));
  }

  @Override
  public Swept sweep(boolean counts, long now) {
    return orOnStock(
        () -> {
          Map<Key, StepResult> answers =
              decode(
                  maps.entries()
                      .callOnAll(
                          map -> map.executeOnEntries(new SweepStep(maps.onEntries(), counts))));
          Set<Key> left =
              Maps.transform(answers, answer -> answer.status() == Status.LOCKED ? answer : null)
                  .keySet();
          return new Swept(answers.size() - left.size(), left);
        },
        () -> stock.sweep(counts, now));
  }

  @Override
  public Collection<Key> perhapsLocked(Collection<Key> keys) {
    Set<byte[]> asked = Collections.newSetFromMap(new IdentityHashMap<>());
    keys.forEach(key -> asked.add(key.bytes()));
    return keys.isEmpty()
        ? keys
        : orOnStock(
            () ->
                maps
                    .entries()
                    .await(map -> map.submitToKeys(asked, new LockCheck()))
                    .keySet()
                    .stream()
                    .map(Key::new)
                    .toList(),
            () -> keys);
  }

  /** Runs a step. On one key it waits for the key's lock, if it may; on several it never does. */
  static CompletionStage<Map<byte[], byte @Nullable []>> submit(
      IMap<byte[], Object> map, Step<?> step, boolean mayQueue) {
    Set<byte[]> keys = step.keys();
    if (keys.size() > 1 || !mayQueue) {
      return map.submitToKeys(keys, step);
    }
    byte[] key = keys.iterator().next();
    return map.submitToKey(key, step)
        .thenApplyAsync(answer -> Collections.singletonMap(key, answer), Runnable::run);
  }

  private Map<Key, Reply> writeBatch(Map<Key, Change> changes) {
    Key first = changes.keySet().iterator().next();
    boolean queued = changes.size() == 1;
    WriteStep step =
        new WriteStep(
            maps.onEntries(),
            Maps.transform(changes, change -> new WriteStep.Order(change, queued)));
    Map<Key, StepResult> answers;
    try {
      answers =
          decode(
              queued
                  ? maps.entries().write(first, map -> submit(map, step, true))
                  : maps.entries().awaitOnce(map -> submit(map, step, false)));
    } catch (CacheException e) {
      return recover(changes, e);
    }
    dropEnded(answers, changes);
    Map<Key, Reply> replies = Maps.transform(answers, StepResult::toReply);
    changes.forEach(
        (key, change) -> {
          if (change.next() == null && Maps.answer(replies, key).status() == Status.LOCKED) {
            replies.put(key, stock.writeUnderLock(key, change));
          }
        });
    return replies;
  }

  /**
   * The record of a published load can wait for the next tick, unless the entry may be evicted
   * first and leave its readers waiting. Any other lease that a write has ended has a load in
   * flight, which an eviction would let through.
   */
  private void dropEnded(Map<Key, StepResult> answers, Map<Key, Change> changes) {
    Map<Key, String> ended = Maps.transform(answers, StepResult::lease);
    if (ended.keySet().stream()
        .anyMatch(
            key ->
                !Maps.answer(changes, key).publishes()
                    || !Maps.answer(answers, key).toReply().wasMade())) {
      stock.leases().drop(ended, true);
    } else if (!ended.isEmpty()) {
      published.putAll(ended);
      if (maps.evictable() || published.size() >= BATCH) {
        dropPublished();
      }
    }
  }

  /** Deletes the records of the loads that were published since the last call, without waiting. */
  void dropPublished() {
    Map<Key, String> ended = new HashMap<>(published);
    ended.forEach(published::remove);
    if (!ended.isEmpty()) {
      stock.leases().drop(ended, false);
    }
  }

  /** Settles the changes of a step that failed, some of which may have been made. */
  private Map<Key, Reply> recover(Map<Key, Change> changes, CacheException failure) {
    boolean missing = MemberClasses.isMissing(failure);
    if (!missing && !maps.isLostMember(failure)) {
      throw failure;
    }
    Map<Key, byte[]> stored = maps.readAll(changes.keySet());
    Map<Key, Reply> replies = new HashMap<>();
    changes.forEach(
        (key, change) -> {
          // A change that was made has ended its lease, or replaced its token.
          boolean notMade =
              (missing && changes.size() == 1)
                  || (change.requires() == Requires.TOKEN
                      && change.operand() != Envelope.ABSENT
                      && change.accepts(stored.get(key), null));
          if (change.isShownBy(stored.get(key))) {
            stock.leases().afterWrite(key);
            replies.put(key, change.madeUnseen());
          } else if (notMade || change.publishes()) {
            replies.put(key, stock.writeUnderLock(key, change));
          } else {
            throw failure;
          }
        });
    return replies;
  }

  /** A member without our classes may have joined since we looked. */
  private static <T> T orOnStock(Supplier<T> repeatableStep, Supplier<T> onStock) {
    try {
      return repeatableStep.get();
    } catch (CacheException e) {
      if (!MemberClasses.isMissing(e)) {
        throw e;
      }
      return onStock.get();
    }
  }

  private static Map<Key, StepResult> decode(Map<byte[], byte @Nullable []> answers) {
    Map<Key, StepResult> decoded = new HashMap<>();
    answers.forEach(
        (key, answer) -> {
          if (answer != null) {
            decoded.put(new Key(key), StepResult.decode(answer));
          }
        });
    return decoded;
  }
}
