package io.redcache.contract.store;

import static io.redcache.testing.Call.inParallel;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.NEW;
import static io.redcache.testing.Values.OLD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.redcache.internal.store.Condition;
import io.redcache.internal.store.Lease;
import io.redcache.internal.store.Lease.Holder;
import io.redcache.internal.store.Slot;
import io.redcache.internal.store.Write;
import io.redcache.testing.Backend;
import io.redcache.testing.Backend.Feature;
import io.redcache.testing.Call;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each key has at most one lease, whether it has an entry or not. */
@ParameterizedClass(name = "with an entry: {0}")
@ValueSource(booleans = {true, false})
class StoreLeasesTest extends StoreFixture {
  private final boolean hasEntry;

  StoreLeasesTest(boolean hasEntry) {
    this.hasEntry = hasEntry;
  }

  @BeforeEach
  void putTheEntry() {
    if (hasEntry) {
      put(KEY, OLD);
    }
  }

  @Test
  void aLeaseIsReplacedOnlyByOneWhoKnowsItsId() {
    Lease first = take(Holder.CALLER);
    Lease second = lease(2, Holder.BACKOFF);

    assertThat(replace(null, second)).isFalse();
    assertThat(replace(second, null)).isFalse();
    assertThat(current()).isEqualTo(first);
    assertThat(store.recentLease(KEY, store.peek(KEY))).isEqualTo(first);

    assertThat(replace(lease(first.id(), Holder.LOAD), second)).isTrue();
    assertThat(current()).isEqualTo(second);
    assertThat(replace(second, null)).isTrue();
    assertThat(current()).isNull();
    assertThat(replace(second, first)).isFalse();
  }

  @Test
  void oneOfManyRacersWins() {
    for (int round = 0; round < 20; round++) {
      Lease before = current();
      long firstId = 4L * round + 1;
      AtomicInteger winners = new AtomicInteger();

      inParallel(
          4,
          thread ->
              winners.addAndGet(replace(before, lease(firstId + thread, Holder.CALLER)) ? 1 : 0));

      assertThat(winners).hasValue(1);
    }
  }

  @Test
  void aSpentLeaseStaysAsARecordOnlyWhileThereIsAnEntry() {
    assumeTrue(hasEntry || Backend.CURRENT.supports(Feature.PROMPT_RECLAIM));
    Lease lease = take(Holder.CALLER);
    store.cleanUp();
    assertThat(current()).isEqualTo(lease);

    clock.advance(64);
    store.cleanUp();
    assertThat(current()).isEqualTo(lease);

    clock.advance(2);
    store.cleanUp();

    assertThat(current()).isEqualTo(hasEntry ? lease : null);
  }

  @Test
  void aLoadKeepsItsLeasePastItsDeadlineAndPastAReclaim() {
    Lease lease = take(Holder.LOAD);
    clock.advance(1_000);

    try (Slot slot = store.lock(KEY)) {
      slot.reclaim(store.now());
    }
    store.cleanUp();

    assertThat(current().id()).isEqualTo(lease.id());
    assertThat(current().isRunning(store.now())).isTrue();
  }

  @Test
  void aTouchLeavesTheLease() {
    assumeTrue(hasEntry);
    Lease lease = take(Holder.CALLER);

    store.touch(KEY, store.peek(KEY), entry(OLD));

    assertThat(current()).isEqualTo(lease);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "write",
        "overwrite",
        "remove",
        "write and remove",
        "clear",
        "endLeases",
        "replaceLease"
      })
  void everyWayOfEndingALeaseTellsThoseWhoWait(String way) {
    Lease lease = take(Holder.LOAD);
    var ended = store.whenLeaseEnds(KEY, store.peek(KEY), lease);
    assertThat(ended).isNotDone();

    switch (way) {
      case "write" -> put(KEY, NEW);
      case "overwrite" -> overwrite();
      case "remove" -> write(KEY, null);
      case "write and remove" -> {
        overwrite();
        write(KEY, null);
      }
      case "clear" -> store.clear();
      case "endLeases" -> store.endLeases();
      default -> replace(lease, null);
    }

    assertThat(current()).isNull();
    Call.resultOf(ended);
    Call.resultOf(store.whenLeaseEnds(KEY, store.peek(KEY), lease));
    assertThat(replace(null, lease(2, Holder.CALLER))).isTrue();
  }

  @Test
  void aNewLeaseEndsTheWaitForTheOldOneAndClosingEndsEveryWait() {
    Lease first = take(Holder.CALLER);
    Lease second = lease(2, Holder.LOAD);
    var firstEnded = store.whenLeaseEnds(KEY, store.peek(KEY), first);

    replace(first, second);
    Call.resultOf(firstEnded);
    var secondEnded = store.whenLeaseEnds(KEY, store.peek(KEY), second);
    assertThat(secondEnded).isNotDone();

    store.close();
    Call.resultOf(secondEnded);
  }

  private void overwrite() {
    assertThat(
            store
                .write(KEY, new Write(Condition.ROUTINE, entry(NEW), false, store.now()))
                .wasMade())
        .isTrue();
  }

  private Lease lease(long id, Holder holder) {
    return new Lease(id, holder, store.now() + seconds(5), true, 3);
  }

  private Lease take(Holder holder) {
    Lease lease = lease(1, holder);
    assertThat(replace(null, lease)).isTrue();
    return lease;
  }

  private boolean replace(@Nullable Lease expected, @Nullable Lease next) {
    return store.replaceLease(KEY, store.peek(KEY), expected, next);
  }

  private @Nullable Lease current() {
    return store.lease(KEY, store.peek(KEY));
  }
}
