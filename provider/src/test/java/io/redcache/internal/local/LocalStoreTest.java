package io.redcache.internal.local;

import static io.redcache.testing.Values.keys;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redcache.RedCacheConfiguration;
import io.redcache.internal.statistics.Statistics;
import io.redcache.internal.store.Condition;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Lease;
import io.redcache.internal.store.LeaseRequest;
import io.redcache.internal.store.Lifetime;
import io.redcache.internal.store.Slot;
import io.redcache.internal.store.Store;
import io.redcache.internal.store.TagLog;
import io.redcache.internal.store.Tags;
import io.redcache.internal.store.Write;
import io.redcache.internal.time.Background;
import io.redcache.internal.time.Nanos;
import io.redcache.testing.Call;
import io.redcache.testing.FakeClock;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * What only the local store promises: bounds on leases, a limit that changes, a clock's horizon.
 */
class LocalStoreTest {
  private final Background background = new Background(getClass().getClassLoader());
  private final FakeClock clock = new FakeClock();
  private Store<Object, Object> store = open(new RedCacheConfiguration<>());

  @AfterEach
  void close() {
    store.close();
    background.close();
  }

  @Test
  void leasesOfAbsentKeysAreBoundedAndTheOldestGoFirstButNeverALoads() {
    lease("load", Lease.Holder.LOAD);
    Lease oldest = lease("oldest", Lease.Holder.CALLER);
    var ended = store.whenLeaseEnds("oldest", null, oldest);
    int misses = 2 * Upkeep.MAX_ORPHANS;

    for (int key = 0; key < misses; key++) {
      clock.advance(0.0001);
      lease(key, Lease.Holder.CALLER);
    }

    assertThat(IntStream.range(0, misses).filter(key -> store.lease(key, null) != null).count())
        .isEqualTo(Upkeep.MAX_ORPHANS);
    assertThat(store.lease(misses - 1, null)).isNotNull();
    assertThat(store.lease("load", null)).isNotNull();
    Call.resultOf(ended);
  }

  @Test
  void anUnboundedStoreTakesALimitWhichThenChanges() {
    fill(1_000);

    store.resize(new RedCacheConfiguration<>().setMaximumSize(100));
    assertThat(store.size()).isEqualTo(100);
    store.resize(new RedCacheConfiguration<>().setMaximumSize(500));
    fill(1_000);
    assertThat(store.size()).isEqualTo(500);
    store.resize(new RedCacheConfiguration<>());
    fill(1_000);
    assertThat(store.size()).isEqualTo(1_000);
  }

  @Test
  void aBudgetChangesButNotItsUnits() {
    store = open(new RedCacheConfiguration<>().setMaximumWeight(1_000, (key, value) -> 10));
    fill(1_000);

    assertThatThrownBy(() -> store.resize(new RedCacheConfiguration<>().setMaximumSize(5)))
        .isInstanceOf(UnsupportedOperationException.class)
        .hasMessageContaining("maximumWeight");
    assertThat(store.size()).isEqualTo(100);
    store.resize(new RedCacheConfiguration<>().setMaximumWeight(50, (key, value) -> 10));
    assertThat(store.size()).isEqualTo(5);
  }

  @Test
  void aReadsExtensionAndAnUpdateBothStandWhicheverComesFirst() {
    for (boolean touchFirst : List.of(true, false)) {
      Entry seen = entry("old");
      store.write("key", new Write(Condition.ROUTINE, seen, false, store.now()));
      clock.advance(1);
      try (Slot slot = store.lock("key")) {
        Runnable touch = () -> store.touch("key", seen, entry("old"));
        Runnable update =
            () -> slot.update(new Entry("new", seen.start(), seen.lifetime(), 0), store.now());
        (touchFirst ? List.of(touch, update) : List.of(update, touch)).forEach(Runnable::run);
      }

      assertThat(store.peek("key").value()).isEqualTo("new");
      assertThat(store.peek("key").start()).isEqualTo(store.now());
    }
  }

  @Test
  void theShortPathLeavesOutTaggedEntries() {
    Tags tags = new Tags(List.of("tag"), new TagLog.Position(1, 0));
    store.write(
        "key",
        new Write(Condition.ROUTINE, Entry.of("value", 0, Lifetime.ETERNAL, 0, tags), false, 0));

    assertThat(store.getFresh("key")).isNull();
    assertThat(store.get("key").tags()).isEqualTo(tags);
  }

  /** A closed background never ticks, as in a JVM that is paused. */
  @Test
  void aPauseOfSecondsMakesNoHitLate() throws InterruptedException {
    LocalClock paused = new LocalClock(null);
    background.close();
    paused.approximate(background);
    long expiry = paused.now() + 3 * Nanos.SECOND;

    TimeUnit.NANOSECONDS.sleep(3_050 * Nanos.MILLISECOND);

    assertThat(paused.isBefore(expiry)).isFalse();
  }

  private Store<Object, Object> open(RedCacheConfiguration<Object, Object> configuration) {
    return new LocalStore<>(
        "test", configuration.setTimeSource(clock), new Statistics(), background);
  }

  private Entry entry(String value) {
    return new Entry(value, store.now(), Lifetime.exactly(4 * Nanos.SECOND), 0);
  }

  private void fill(int keys) {
    IntStream.range(0, keys)
        .forEach(
            key ->
                store.write(key, new Write(Condition.ROUTINE, entry("value"), false, store.now())));
  }

  private Lease lease(Object key, Lease.Holder holder) {
    Lease lease = new Lease(1, holder, store.now() + 10 * Nanos.SECOND, false, 0);
    LeaseRequest request = new LeaseRequest(null, null, lease, store.now());
    assertThat(store.elect(key, request).grants(request)).isTrue();
    return lease;
  }
}
