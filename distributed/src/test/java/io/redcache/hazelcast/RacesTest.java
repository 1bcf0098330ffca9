package io.redcache.hazelcast;

import static io.redcache.hazelcast.testing.Nodes.strings;
import static io.redcache.hazelcast.testing.Waits.onNewThread;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static javax.cache.expiry.Duration.ONE_DAY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.hazelcast.map.IMap;
import io.redcache.RedCache;
import io.redcache.RedCacheConfiguration;
import io.redcache.hazelcast.testing.Interlude;
import io.redcache.hazelcast.testing.Loopback;
import io.redcache.hazelcast.testing.Nodes;
import io.redcache.hazelcast.testing.Tap;
import io.redcache.hazelcast.testing.Waits;
import io.redcache.remote.internal.format.LeaseRecord;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.cache.Cache;
import javax.cache.CacheException;
import javax.cache.expiry.AccessedExpiryPolicy;
import javax.cache.processor.EntryProcessor;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One node's call in the middle of another's. A pause only gives a fault the time to show. */
class RacesTest {
  private static final byte[] KEY = {1, 'k'};
  private static final Duration PAUSE = Duration.ofMillis(300);

  /** Half the time after which a lock is freed, which would hide a deadlock. */
  private static final Duration PROMPTLY = Duration.ofSeconds(30);

  /** No member frees a lock sooner. */
  private static final Duration LONGER_THAN_SURELY_HELD = Duration.ofMillis(2_100);

  @RegisterExtension final Nodes nodes = new Nodes();
  private final CompletableFuture<Void> arrived =
      new CompletableFuture<Void>().orTimeout(90, SECONDS);
  private final CompletableFuture<Void> go = new CompletableFuture<Void>().orTimeout(90, SECONDS);
  private volatile @Nullable Thread onlyThread;

  @ParameterizedTest
  @ValueSource(strings = {"remove", "removeAll", "clear", "destroyCache"})
  void aRemovalBeatsALoadThatIsAboutToBeStored(String removal) {
    RedCache<String, String> loader = nodes.cache(Tap.asOnStock(this::holdUpWrites), strings());
    Cache<String, String> other = nodes.onMember(strings());
    CompletableFuture<Void> load = onNewThread(() -> loader.get("k", key -> "outdated"));
    arrived.join();

    finishDuring(load, () -> remove(other, removal));

    assertThat(loader.get("k")).isNull();
  }

  @ParameterizedTest
  @ValueSource(strings = {"remove", "removeAll", "clear", "destroyCache"})
  void aRemovalTakesAnEntryThatIsLocked(String removal) {
    Cache<String, String> reader = nodes.onMember(strings());
    Cache<String, String> other = nodes.onMember(strings());
    reader.put("k", "v");

    finishDuring(holdLock(reader), () -> remove(other, removal));

    assertThat(reader.get("k")).isNull();
  }

  @Test
  void aLoadThatWasOverwrittenLeavesNoLeaseForAnEvictionToRevive() {
    RedCache<String, String> loader = nodes.onMember(strings());
    CompletableFuture<String> backend = new CompletableFuture<>();
    CompletableFuture<String> load = startLoad(loader, backend);
    nodes.onMember(strings()).put("k", "written");
    backend.complete("outdated");
    assertThat(load).succeedsWithin(PROMPTLY);

    entries().evict(KEY); // As the members do under a limit of their own.

    assertThat(loader.getAsync("k", key -> completedFuture("again")))
        .succeedsWithin(PROMPTLY)
        .isEqualTo("again");
  }

  /** As in a rolling upgrade, where the releases cannot read each other's values. */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aWriteBeatsALoadOnANodeThatCannotReadIt(boolean unreadableBefore) {
    AtomicLong now = new AtomicLong();
    RedCache<String, String> loader = nodes.onMember(strings().setTimeSource(now::get));
    Cache<String, Long> writer =
        nodes.onMember(Nodes.configuration(String.class, Long.class).setTimeSource(now::get));
    if (unreadableBefore) {
      writer.put("k", 1L);
    }
    CompletableFuture<String> backend = new CompletableFuture<>();
    CompletableFuture<String> load = startLoad(loader, backend);

    now.incrementAndGet();
    writer.put("k", 2L);
    backend.complete("outdated");

    assertThat(load).succeedsWithin(PROMPTLY);
    assertThat(writer.get("k")).isEqualTo(2L);
    assertThat(loader.get("k", key -> "repaired")).isEqualTo("repaired");
    assertThat(loader.get("k")).isEqualTo("repaired");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anInterruptInTheQueueForALockHoldsNobodyUp(boolean client) {
    Cache<String, String> cache = client ? nodes.onClient(strings()) : nodes.onMember(strings());
    CompletableFuture<Void> holder = holdLock(cache);
    CompletableFuture<Thread> thread = new CompletableFuture<>();
    CompletableFuture<Void> first =
        onNewThread(
            () -> {
              thread.complete(Thread.currentThread());
              cache.getAndPut("k", "first");
              assertThat(Thread.interrupted()).isTrue();
            });
    Waits.pause(PAUSE);
    CompletableFuture<Void> second = onNewThread(() -> cache.getAndPut("k", "second"));
    Waits.pause(PAUSE);

    thread.join().interrupt();
    Waits.pause(PAUSE);
    go.complete(null);

    assertThat(CompletableFuture.allOf(holder, first, second)).succeedsWithin(PROMPTLY);
    assertThat(entries().isLocked(KEY)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aSlowProcessorThatLostItsLockWritesOnlyIfNobodyElseHas(boolean overwritten) {
    Cache<String, String> slow = nodes.onMember(strings());
    Cache<String, String> other = nodes.onMember(strings());
    slow.put("k", "old");
    Runnable invoke =
        () ->
            slow.invoke(
                "k",
                (entry, arguments) -> {
                  entry.setValue(entry.getValue() + " and slow");
                  Waits.pause(LONGER_THAN_SURELY_HELD);
                  entries().forceUnlock(KEY);
                  if (overwritten) {
                    onNewThread(() -> other.put("k", "other")).join();
                  }
                  return null;
                });

    if (overwritten) {
      assertThatThrownBy(invoke::run)
          .isInstanceOf(CacheException.class)
          .hasMessageContaining("lost the lock");
    } else {
      invoke.run();
    }

    assertThat(other.get("k")).isEqualTo(overwritten ? "other" : "old and slow");
    assertThat(entries().isLocked(KEY)).isFalse();
  }

  /** The read's touch waits for the lock, and is made with the entry that its holder fetched. */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aHolderThatLostItsLockDoesNotRestoreTheOldValueForAnIdleTimeout(boolean removes) {
    AtomicLong now = new AtomicLong();
    RedCacheConfiguration<String, String> idle =
        strings()
            .setTimeSource(now::get)
            .setExpiryPolicyFactory(AccessedExpiryPolicy.factoryOf(ONE_DAY));
    Cache<String, String> slow = nodes.cache(Tap.onMember(this::holdUpTicks), idle);
    Cache<String, String> other = nodes.onMember(idle);
    slow.put("k", "old");
    now.addAndGet(SECONDS.toNanos(1));
    EntryProcessor<String, String, Void> overtaken =
        (entry, arguments) -> {
          onNewThread(() -> slow.get("k")).join();
          onlyThread = Thread.currentThread();
          Waits.pause(LONGER_THAN_SURELY_HELD);
          entries().forceUnlock(KEY);
          onNewThread(() -> other.put("k", "other")).join();
          if (removes) {
            entry.remove();
          } else {
            entry.setValue("slow");
          }
          return null;
        };

    assertThatThrownBy(() -> slow.invoke("k", overtaken)).hasMessageContaining("lost the lock");
    go.complete(null);

    assertThat(other.get("k")).isEqualTo("other");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5})
  void aHotKeyIsLoadedOnceWhereverAReadFallsInItsRemoval(int request) {
    Interlude interlude = new Interlude();
    Cache<String, String> remover = nodes.cache(Tap.asOnStock(interlude), strings());
    RedCache<String, String> during = nodes.onMember(strings());
    RedCache<String, String> after = nodes.onMember(strings());
    CompletableFuture<String> backend = new CompletableFuture<>();
    AtomicInteger loads = new AtomicInteger();
    Function<String, CompletableFuture<String>> loader =
        key -> {
          loads.incrementAndGet();
          return backend;
        };
    remover.put("k", "old");
    long began = System.nanoTime();

    interlude.before(
        request,
        () -> {
          var early = during.getAsync("k", loader);
          Waits.eventually(() -> assertThat(early.isDone() || loads.get() > 0).isTrue());
        });
    remover.remove("k");
    CompletableFuture<String> read = after.getAsync("k", loader);
    backend.complete("new");

    assertThat(interlude.hasRun()).isTrue();
    assertThat(read).succeedsWithin(PROMPTLY).isEqualTo("new");
    Waits.assumeNoStallSince(began);
    assertThat(loads).hasValue(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7})
  void aWriteBeatsALoadWhereverAHeartbeatFallsInTheReclaimOfItsEntry(int request) {
    AtomicLong now = new AtomicLong();
    RedCacheConfiguration<String, String> brief =
        strings().setTimeToLive(Duration.ofSeconds(1)).setTimeSource(now::get);
    Interlude interlude = new Interlude();
    RedCache<String, String> loader = nodes.cache(Tap.onMember(this::holdUpTicks), brief);
    RedCache<String, String> writer = nodes.cache(Tap.asOnStock(interlude), brief);
    CompletableFuture<String> backend = new CompletableFuture<>();
    CompletableFuture<String> load = startLoad(loader, backend);
    onlyThread = Thread.currentThread();
    writer.put("k", "written");

    interlude.before(request, this::landHeartbeat);
    now.addAndGet(SECONDS.toNanos(2));
    writer.cleanUp();
    assertThat(entries().containsKey(KEY)).isFalse();
    go.complete(null);
    backend.complete("outdated");

    assertThat(load).succeedsWithin(PROMPTLY);
    assertThat(writer.get("k")).isNull();
  }

  /** The first lease makes the clear lock the key as well. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
  void aWriteBeatsALoadWhereverBothFallInAClear(int request) {
    Interlude interlude = new Interlude();
    Cache<String, String> clearer = nodes.cache(Tap.asOnStock(interlude), strings());
    RedCache<String, String> loader = nodes.onMember(strings());
    RedCache<String, String> late = nodes.onMember(strings());
    Cache<String, String> writer = nodes.onMember(strings());
    CompletableFuture<String> backend = new CompletableFuture<>();
    List<CompletableFuture<?>> calls = new ArrayList<>();
    calls.add(startLoad(loader, backend));

    interlude.before(
        request,
        () -> {
          // This loads at once, or waits for the first load and may then begin after the write.
          AtomicBoolean writing = new AtomicBoolean();
          calls.add(late.getAsync("k", key -> writing.get() ? completedFuture("later") : backend));
          writing.set(true);
          CompletableFuture<Void> put = onNewThread(() -> writer.put("k", "written"));
          calls.add(put);
          if (!entries().isLocked(KEY)) {
            put.join();
          }
        });
    clearer.clear();
    backend.complete("outdated");

    assertThat(interlude.hasRun()).isTrue();
    calls.forEach(call -> assertThat(call).succeedsWithin(PROMPTLY));
    assertThat(writer.get("k")).isIn(null, "written", "later");
  }

  /** A put on stock members leaves the lease record, which counts again once the entry is gone. */
  @ParameterizedTest
  @CsvSource({"false, executeOnEntries", "true, getAll", "true, removeAsync"})
  void aWriteBeatsALoadThatBeginsAndEndsDuringRemoveAll(boolean stock, String begins) {
    RedCache<String, String> loader = nodes.onMember(strings().setMaximumSize(100));
    Cache<String, String> writer = nodes.cache(Tap.asOnStock(request -> {}), strings());
    CompletableFuture<String> backend = new CompletableFuture<>();
    List<CompletableFuture<String>> load = new ArrayList<>();
    Consumer<String> meanwhile =
        request -> {
          if (load.isEmpty() && request.equals(begins)) {
            entries().evict(KEY);
            load.add(startLoad(loader, backend));
            writer.put("k", "written");
          } else if (!load.isEmpty() && request.equals("keySet")) {
            backend.complete("outdated");
            load.get(0).join();
            Waits.eventually(() -> assertThat(nodes.map("redcache-leases").size()).isZero());
          }
        };
    writer.put("k", "old");

    nodes.cache(Tap.on(Loopback.sharedMember(), stock, meanwhile), strings()).removeAll();

    assertThat(backend).isDone();
    assertThat(writer.get("k")).isNull();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void aCallerWhoWaitsForAnotherNodesLoadIsAnsweredWhicheverReadThrowsAnError(int read) {
    AtomicInteger decoded = new AtomicInteger();
    Codec broken =
        new Codec() {
          @Override
          public byte[] encode(Object object) {
            return new byte[0];
          }

          @Override
          public Object decode(byte[] bytes, Class<?> type, ClassLoader classLoader) {
            if (decoded.incrementAndGet() == read) {
              throw new OutOfMemoryError("staged by a test");
            }
            return "v";
          }
        };
    CompletableFuture<String> backend = new CompletableFuture<>();
    CompletableFuture<String> load = startLoad(nodes.onMember(strings()), backend);
    CompletableFuture<String> waiting =
        nodes.onMember(strings(), "redcache.codec.values", broken).getAsync("k", key -> backend);

    backend.complete("v");

    assertThat(load).succeedsWithin(PROMPTLY);
    assertThat(waiting.exceptionally(failure -> "failed"))
        .succeedsWithin(PROMPTLY)
        .isIn("v", "failed");
  }

  /** Returns once the load has its lease. */
  private static CompletableFuture<String> startLoad(
      RedCache<String, String> cache, CompletableFuture<String> backend) {
    CompletableFuture<Void> began = new CompletableFuture<>();
    CompletableFuture<String> load =
        cache.getAsync(
            "k",
            key -> {
              began.complete(null);
              return backend;
            });
    assertThat(began).succeedsWithin(PROMPTLY);
    return load;
  }

  /** The last step of a heartbeat that looked at the entry before it was written. */
  private void landHeartbeat() {
    IMap<Object, Object> leases = nodes.map("redcache-leases");
    LeaseRecord old = LeaseRecord.decode(leases.get(KEY));
    if (old != null) {
      leases.set(KEY, new LeaseRecord(old.lease(), old.basis(), old.aliveUntil() + 1).toText());
    }
  }

  private void holdUpTicks(String request) {
    if (onlyThread != null && !Thread.currentThread().equals(onlyThread)) {
      go.join();
    }
  }

  private void holdUpWrites(String request) {
    // After a stall of the machine, the write is a comparison.
    if (request.equals("setAsync") || (request.equals("putIfAbsent") && entries().isLocked(KEY))) {
      arrived.complete(null);
      go.join();
    }
  }

  private CompletableFuture<Void> holdLock(Cache<String, String> cache) {
    CompletableFuture<Void> holder =
        onNewThread(
            () ->
                cache.invoke(
                    "k",
                    (entry, arguments) -> {
                      arrived.complete(null);
                      return go.join();
                    }));
    arrived.join();
    return holder;
  }

  /** Lets the call that is held up go on, once another has ended or had the time to. */
  private void finishDuring(CompletableFuture<Void> heldUp, Runnable other) {
    CompletableFuture<Void> running = onNewThread(other);
    running.copy().completeOnTimeout(null, PAUSE.toMillis(), MILLISECONDS).join();
    go.complete(null);
    assertThat(CompletableFuture.allOf(heldUp, running)).succeedsWithin(PROMPTLY);
  }

  private static void remove(Cache<String, String> cache, String how) {
    switch (how) {
      case "remove" -> cache.remove("k");
      case "removeAll" -> cache.removeAll();
      case "clear" -> cache.clear();
      default -> cache.getCacheManager().destroyCache(cache.getName());
    }
  }

  private IMap<Object, Object> entries() {
    return nodes.map("redcache");
  }
}
