package io.redcache.contract.store;

import static io.redcache.testing.CacheFixture.scaled;
import static io.redcache.testing.Call.elsewhere;
import static io.redcache.testing.Call.inParallel;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.NEW;
import static io.redcache.testing.Values.OLD;
import static io.redcache.testing.Values.keys;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.internal.store.Condition;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Lease;
import io.redcache.internal.store.Lease.Holder;
import io.redcache.internal.store.Slot;
import io.redcache.internal.store.Write;
import io.redcache.internal.store.Written;
import io.redcache.testing.Call;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Each key has a lock of its own, which only writers wait for. */
class StoreLocksTest extends StoreFixture {
  @Test
  void aLockIsReentrantAndHeldUntilTheLastClose() {
    try (Slot outer = store.lock(KEY)) {
      put(KEY, OLD);

      assertThat(valueOf(outer.entry())).isEqualTo(OLD);
      assertThat(store.isLockedByCurrentThread(KEY)).isTrue();
      assertThat(elsewhere(() -> store.isLockedByCurrentThread(KEY))).isFalse();
      assertThat(isFreeElsewhere(KEY)).isFalse();
      assertThat(store.tryLock(KEY)).isNull();
    }
    assertThat(store.isLockedByCurrentThread(KEY)).isFalse();
    assertThat(isFreeElsewhere(KEY)).isTrue();
  }

  @Test
  void aLockOutlivesTheRemovalOfItsEntry() {
    put(KEY, OLD);

    try (Slot slot = store.lock(KEY)) {
      slot.write(null, store.now());
      store.cleanUp();
      assertThat(slot.entry()).isNull();
      assertThat(isFreeElsewhere(KEY)).isFalse();
      slot.write(entry(NEW), store.now());
    }

    assertThat(valueOf(store.get(KEY))).isEqualTo(NEW);
  }

  @Test
  void aLockCoversItsKeyAndNoOther() {
    try (Slot unused = store.lock("Aa")) {
      assertThat(isFreeElsewhere("BB")).isTrue();
      assertThat(keys(100)).allMatch(this::isFreeElsewhere);
    }
  }

  @Test
  void nothingButAWriteWaitsForALock() {
    Entry seen = put(KEY, OLD);
    Lease lease = new Lease(1, Holder.CALLER, store.now() + seconds(5), true, 0);

    try (Slot unused = store.lock(KEY)) {
      Call.run(
              () -> {
                assertThat(valueOf(store.get(KEY))).isEqualTo(OLD);
                assertThat(store.replaceLease(KEY, seen, null, lease)).isTrue();
                assertThat(store.lease(KEY, seen)).isEqualTo(lease);
                assertThat(store.keyIterator()).hasNext();
                store.touch(KEY, seen, entry(OLD));
                store.cleanUp();
                store.endLeases();
              })
          .result();
    }
  }

  @Test
  void aWriteIsNotMadeWhileItsKeyIsLocked() {
    try (Slot slot = store.lock(KEY)) {
      slot.write(entry(OLD), store.now());
      Write write = new Write(Condition.ROUTINE, entry(NEW), false, store.now());

      assertThat(store.write(KEY, write)).isEqualTo(Written.LOCKED);
      assertThat(elsewhere(() -> store.write(KEY, write))).isEqualTo(Written.LOCKED);
    }
    assertThat(valueOf(store.peek(KEY))).isEqualTo(OLD);
  }

  @Test
  void waitingForALockKeepsAnInterrupt() {
    Call<Boolean> waiter;
    try (Slot unused = store.lock(KEY)) {
      waiter =
          Call.start(
                  () -> {
                    store.lock(KEY).close();
                    return Thread.interrupted();
                  })
              .awaitBlocked();
      waiter.interrupt();
      waiter.awaitBlocked();
    }

    assertThat(waiter.result()).isTrue();
    assertThat(isFreeElsewhere(KEY)).isTrue();
  }

  @Test
  void lockAllExcludesAndCannotDeadlockEvenIfHashesCollide() {
    int rounds = scaled(100);
    List<String> keys = List.of("AaAa", "AaBB", "BBAa", "BBBB", KEY);
    keys.forEach(key -> put(key, 0));

    inParallel(
        4,
        thread -> {
          List<String> order = new ArrayList<>(keys);
          Random random = new Random(thread);
          for (int round = 0; round < rounds; round++) {
            Collections.shuffle(order, random);
            Collection<Slot> slots = store.lockAll(order).values();
            slots.forEach(slot -> slot.write(entry((int) valueOf(slot.entry()) + 1), store.now()));
            slots.forEach(Slot::close);
          }
        });

    assertThat(keys).map(key -> valueOf(store.peek(key))).containsOnly(4 * rounds);
  }

  private boolean isFreeElsewhere(Object key) {
    return elsewhere(
        () -> {
          try (Slot slot = store.tryLock(key)) {
            return slot != null;
          }
        });
  }
}
