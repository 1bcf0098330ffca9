package io.redcache.contract.jcache;

import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Await.eventually;
import static io.redcache.testing.Call.inParallel;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.NEW;
import static io.redcache.testing.Values.OLD;
import static io.redcache.testing.Values.WRITTEN;
import static io.redcache.testing.Values.entries;
import static io.redcache.testing.Values.keys;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.redcache.testing.Call;
import io.redcache.testing.ContractFixture;
import io.redcache.testing.Gate;
import io.redcache.testing.Listener;
import io.redcache.testing.Operation;
import io.redcache.testing.Read;
import io.redcache.testing.Source;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import javax.cache.CacheException;
import javax.cache.event.CacheEntryEvent;
import javax.cache.event.CacheEntryEventFilter;
import javax.cache.event.CacheEntryListenerException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Listeners that throw, lag or compete. */
class ListenerTest extends ContractFixture {
  private static final Listener<String, String> THROWING =
      new Listener<>(
          event -> {
            throw new Source.Outage();
          });

  static List<Operation> changesThatAreHeard() {
    return operations(operation -> operation.changesGiven(OLD) && operation != Operation.CLEAR);
  }

  @BeforeEach
  void openWithAValue() {
    openAged(config(RED), 1);
  }

  @ParameterizedTest
  @MethodSource("changesThatAreHeard")
  void aSynchronousListenersFailureReachesTheCallerAndTheChangeStays(Operation change) {
    cache.registerCacheEntryListener(THROWING.synchronous());
    var others = recordEvents();

    assertThatThrownBy(() -> change.on(cache, KEY))
        .isInstanceOf(
            change == Operation.INVOKE_ALL_SET
                ? CacheException.class
                : CacheEntryListenerException.class)
        .hasRootCauseInstanceOf(Source.Outage.class);

    assertThat(stored()).isEqualTo(change.writesGiven(OLD) ? WRITTEN : null);
    assertThat(others).hasSize(1);
  }

  @Test
  void aFailingListenerDoesNotCutABulkChangeShort() {
    cache.registerCacheEntryListener(THROWING.synchronous());

    assertThatThrownBy(() -> cache.putAll(entries(5)))
        .isInstanceOf(CacheEntryListenerException.class);
    assertThat(cache.estimatedSize()).isEqualTo(6);

    assertThatThrownBy(cache::removeAll).isInstanceOf(CacheEntryListenerException.class);
    assertThat(cache.estimatedSize()).isZero();
  }

  @Test
  void aFailingListenerDoesNotStrandThoseWhoShareALoad() {
    open(config(RED), Read.LOADER);
    cache.registerCacheEntryListener(THROWING.synchronous());
    Call<String> loader = startHeldRead();
    Call<String> waiter = Call.start(this::read).awaitBlocked();

    assertThatThrownBy(() -> finish(loader)).isInstanceOf(CacheEntryListenerException.class);

    assertThat(waiter.result()).isEqualTo(NEW);
    assertThat(stored()).isEqualTo(NEW);
  }

  @Test
  void aFilterThatThrowsSkipsItsEventAndTheWriteStays() {
    List<Object> heard = new CopyOnWriteArrayList<>();
    CacheEntryEventFilter<String, String> filter =
        event -> {
          throw new Source.Outage();
        };
    cache.registerCacheEntryListener(
        new Listener<String, String>(heard::add)
            .synchronous()
            .setCacheEntryEventFilterFactory(() -> filter));

    cache.put(KEY, WRITTEN);

    assertThat(stored()).isEqualTo(WRITTEN);
    assertThat(heard).isEmpty();
    assertLogged();
  }

  @ParameterizedTest
  @MethodSource("changesThatAreHeard")
  void aSynchronousListenerRunsOnTheCallerAndSeesTheChange(Operation change) {
    List<Object> heard = new CopyOnWriteArrayList<>();
    cache.registerCacheEntryListener(
        new Listener<String, String>(
                event ->
                    Collections.addAll(
                        heard, Thread.currentThread(), event.getOldValue(), stored()))
            .synchronous());

    change.on(cache, KEY);

    assertThat(heard)
        .containsExactly(Thread.currentThread(), OLD, change.writesGiven(OLD) ? WRITTEN : null);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void eventsForOneKeyArriveInOrder(boolean synchronous) {
    int each = scaled(500);
    Queue<CacheEntryEvent<? extends String, ? extends String>> heard =
        new ConcurrentLinkedQueue<>();
    cache.registerCacheEntryListener(
        new Listener<String, String>(heard::add).synchronous().setSynchronous(synchronous));

    inParallel(4, thread -> keys(each).forEach(value -> cache.put(KEY, thread + value)));

    eventually(() -> assertThat(heard).hasSize(4 * each));
    String value = OLD;
    for (var event : heard) {
      assertThat(event.getOldValue()).isEqualTo(value);
      value = event.getValue();
    }
    assertThat(stored()).isEqualTo(value);
  }

  @Test
  void anAsynchronousListenerThatThrowsGoesOnHearing() {
    AtomicInteger heard = new AtomicInteger();
    cache.registerCacheEntryListener(
        new Listener<String, String>(
                event -> {
                  heard.incrementAndGet();
                  throw new Source.Outage();
                })
            .asynchronous());

    cache.putAll(entries(3));

    eventually(() -> assertThat(heard).hasValue(3));
    assertLogged();
  }

  @Test
  void aStuckAsynchronousListenerKeepsTenThousandEventsAndTheRestAreCounted() {
    assumeTrue(isLocal(), "the queue is above the store, and filling it takes 40,000 round trips");
    Gate stuck = new Gate();
    AtomicInteger heard = new AtomicInteger();
    cache.registerCacheEntryListener(
        new Listener<String, String>(
                event -> {
                  stuck.pass();
                  heard.incrementAndGet();
                })
            .asynchronous());
    cache.put(KEY, WRITTEN);
    stuck.awaitArrival();

    keys(10_000).forEach(value -> cache.put(KEY, value));
    assertThat(statistics().getDroppedEvents()).isZero();
    cache.put(KEY, NEW);
    stuck.open();

    assertThat(stored()).isEqualTo(NEW);
    assertThat(statistics().getDroppedEvents()).isOne();
    eventually(() -> assertThat(heard).hasValue(10_001));
  }
}
