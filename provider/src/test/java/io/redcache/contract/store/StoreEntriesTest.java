package io.redcache.contract.store;

import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.NEW;
import static io.redcache.testing.Values.OLD;
import static io.redcache.testing.Values.keys;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.redcache.RedCacheConfiguration;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Lease;
import io.redcache.internal.store.Lease.Holder;
import io.redcache.internal.store.Lifetime;
import io.redcache.internal.store.Packer;
import io.redcache.internal.store.Slot;
import io.redcache.internal.time.Nanos;
import io.redcache.testing.Backend;
import io.redcache.testing.Backend.Feature;
import io.redcache.testing.Box;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import javax.cache.CacheException;
import org.junit.jupiter.api.Test;

/** A store keeps what it is given, whatever its age. */
class StoreEntriesTest extends StoreFixture {
  @Test
  void itsClockFollowsTheTimeSource() {
    long before = store.now();

    clock.advance(5);

    assertThat(store.now() - before).isEqualTo(seconds(5));
  }

  @Test
  void everyReadGivesBackEveryPartOfAnEntryLongAfterItExpired() {
    long start = store.now();
    put(KEY, OLD);
    clock.advance(1_000);

    try (Slot slot = store.lock(KEY)) {
      Map<Object, Entry> all = store.getAll(List.of(KEY, "absent"));
      assertThat(all).containsOnlyKeys(KEY);
      for (Entry entry : List.of(store.get(KEY), store.peek(KEY), all.get(KEY), slot.entry())) {
        assertThat(valueOf(entry)).isEqualTo(OLD);
        assertThat(entry.lifetime()).isEqualTo(LIFETIME);
        assertThat(entry.loadNanos()).isEqualTo(1024);
        assertThat(
                List.of(
                    entry.start(),
                    entry.refreshAt(),
                    entry.expiresAt(),
                    entry.staleUntil(),
                    entry.keptUntil()))
            .map(instant -> NANOSECONDS.toSeconds(instant - start))
            .containsExactly(0L, 75L, 100L, 130L, 150L);
      }
    }
  }

  @Test
  void eternalEntriesAndCachedAbsencesAreKept() {
    write(KEY, new Entry(store.values().pack(OLD), store.now(), Lifetime.ETERNAL, 0));
    write("absence", new Entry(null, store.now(), LIFETIME, 0));

    assertThat(store.get(KEY).keptUntil()).isEqualTo(Nanos.FOREVER);
    assertThat(store.get("absence").value()).isNull();
    assertThat(store.getFresh("absence")).isNull();
    assertThat(store.size()).isEqualTo(2);
  }

  @Test
  void theShortPathEndsWhereTheWindowBegins() {
    put(KEY, OLD);
    Object fresh = store.getFresh(KEY);
    assertThat(fresh == null ? OLD : store.values().unpack(fresh)).isEqualTo(OLD);

    clock.moveTo(75);

    assertThat(store.getFresh(KEY)).isNull();
    assertThat(store.getFresh("absent")).isNull();
  }

  @Test
  void twoWritesOfOneValueAreToldApart() {
    Entry first = put(KEY, OLD);
    assertThat(Entry.unchanged(first, store.get(KEY))).isTrue();

    Entry second = put(KEY, OLD);

    assertThat(Entry.unchanged(first, second)).isFalse();
  }

  @Test
  void touchChangesTheLifetimeOfTheEntryThatWasSeenAndOfNoOther() {
    Entry seen = put(KEY, OLD);
    clock.advance(10);
    store.touch(KEY, seen, entry(OLD));
    assertThat(store.peek(KEY).start()).isEqualTo(store.now());

    seen = store.peek(KEY);
    clock.advance(1);
    Entry replacement = put(KEY, NEW);
    clock.advance(10);
    store.touch(KEY, seen, entry(OLD));
    assertThat(valueOf(store.peek(KEY))).isEqualTo(NEW);
    assertThat(store.peek(KEY).start()).isEqualTo(replacement.start());

    write(KEY, null);
    store.touch(KEY, replacement, entry(NEW));
    assertThat(store.peek(KEY)).isNull();
  }

  @Test
  void iterationGivesOnceEachKeyThatIsThereThroughout() {
    keys(50).forEach(key -> put(key, OLD));
    List<Object> seen = new ArrayList<>();

    for (Iterator<Object> keys = store.keyIterator(); keys.hasNext(); ) {
      Object key = keys.next();
      seen.add(key);
      if (key instanceof String) {
        put(key, NEW);
        IntStream.range(0, 5).forEach(i -> put(5 * seen.size() + i, NEW));
      }
    }

    assertThat(seen).doesNotHaveDuplicates().containsAll(keys(50));
  }

  @Test
  void keysAreCopiedOnTheWayInAndOut() {
    Box key = new Box(1);
    put(key, OLD);

    key.set(2);
    ((Box) store.keyIterator().next()).set(3);

    assertThat(valueOf(store.get(new Box(1)))).isEqualTo(OLD);
    assertThat(store.keyIterator()).toIterable().containsExactly(new Box(1));
  }

  @Test
  void packedObjectsAreIndependentOfTheirOriginals() {
    for (Packer<Object> packer : List.of(store.keys(), store.values())) {
      Box original = new Box(1);
      Object packed = packer.pack(original);

      original.set(2);
      ((Box) packer.unpack(packed)).set(3);

      assertThat(packer.unpack(packed)).isEqualTo(new Box(1));
      assertThatThrownBy(() -> packer.pack(new Object())).isInstanceOf(CacheException.class);
    }
  }

  @Test
  void sizeCountsEntriesAndNotLocksOrLeases() {
    put(KEY, OLD);
    put(KEY, NEW);
    store.replaceLease("leased", null, null, new Lease(1, Holder.LOAD, store.now(), false, 0));

    try (Slot unused = store.lock("locked")) {
      assertThat(store.size()).isOne();
      assertThat(store.keyIterator()).toIterable().containsExactly(KEY);
    }
    store.clear();
    assertThat(store.size()).isZero();
    assertThat(store.get(KEY)).isNull();
  }

  @Test
  void anEntryIsReportedOnceDueAndAgainUntilItIsReclaimed() {
    assumeTrue(Backend.CURRENT.supports(Feature.PROMPT_RECLAIM));
    put(KEY, OLD);
    put("rewritten", OLD);
    clock.moveToJustBefore(150);
    put("rewritten", NEW);
    store.cleanUp();
    assertThat(due).isEmpty();

    for (int report = 0; report < 2; report++) {
      clock.advance(1);
      store.cleanUp();
      assertThat(due).containsOnly(KEY);
      due.clear();
    }

    try (Slot slot = store.lock(KEY)) {
      slot.reclaim(store.now());
    }
    clock.advance(1);
    store.cleanUp();
    assertThat(due).isEmpty();
    assertThat(store.peek(KEY)).isNull();
  }

  @Test
  void aNodeDoesNotHearOfItsOwnChanges() {
    store.watch(true);

    keys(20).forEach(key -> put(key, OLD));
    store.clear();

    assertThat(changedElsewhere).isEmpty();
  }

  @Test
  void aDestroyedStoreStartsEmpty() {
    put(KEY, OLD);

    store.close();
    factory.destroy(name);
    open(new RedCacheConfiguration<>());

    assertThat(store.peek(KEY)).isNull();
  }

  @Test
  void whatAStoreCannotDoIsRefused() {
    var byReference = new RedCacheConfiguration<>().setStoreByValue(false);

    Throwable refusal =
        catchThrowable(() -> factory.create("other", byReference, statistics).close());

    assertThat(refusal instanceof UnsupportedOperationException)
        .isNotEqualTo(Backend.CURRENT.supports(Feature.STORE_BY_REFERENCE));
  }
}
