package io.redcache.contract.protection;

import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Call.elsewhere;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.NEW;
import static io.redcache.testing.Values.OLD;
import static io.redcache.testing.Values.WRITTEN;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static javax.cache.event.EventType.CREATED;
import static javax.cache.event.EventType.REMOVED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redcache.internal.jcache.Lookup;
import io.redcache.testing.Call;
import io.redcache.testing.Operation;
import io.redcache.testing.Read;
import io.redcache.testing.Writer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import javax.cache.event.EventType;
import javax.cache.integration.CacheWriterException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A put whose miss was followed by a write or removal may hold a value from before the change. */
class OvertakenPutTest extends ProtectedFixture {
  static Stream<Arguments> coldChangesAndReads() {
    return cross(operations(operation -> operation.changesGiven(null)), plainReads());
  }

  @ParameterizedTest
  @MethodSource("coldChangesAndReads")
  void itIsDroppedAndSoIsWhateverOvertookIt(Operation change, Read how) {
    open(full(RED), how);
    Call<String> slow = startHeldRead();
    change.on(cache, KEY);

    finish(slow);

    assertThat(stored()).isNull();
    assertThat(statistics().getDroppedPuts()).isOne();
  }

  @ParameterizedTest
  @MethodSource("changes")
  void soIsARefresh(Operation change) {
    openDue(full(RED));
    Call<String> slow = startHeldRead();
    change.on(cache, KEY);

    finish(slow);

    assertThat(stored()).isNull();
  }

  @Test
  void atStandardProtectionItIsStored() {
    open(config(RED).setColdKeyWait(ofHours(1)));
    Call<String> slow = startHeldRead();
    cache.remove(KEY);

    finish(slow);

    assertThat(stored()).isEqualTo(NEW);
  }

  @Test
  void itEndsNoLease() {
    open(full(RED));
    assertThat(cache.get(KEY)).isNull();
    elsewhere(() -> cache.remove(KEY));
    Call<String> next = startHeldRead();

    cache.put(KEY, OLD);
    finish(next);

    assertThat(stored()).isEqualTo(NEW);
  }

  @Test
  void theSameThreadsNextPutIsAnOrdinaryOne() {
    open(full(RED));
    assertThat(cache.get(KEY)).isNull();
    elsewhere(() -> cache.remove(KEY));
    cache.put(KEY, OLD);

    cache.put(KEY, NEW);

    assertThat(stored()).isEqualTo(NEW);
  }

  @Test
  void aMissThatPutIfAbsentAnsweredGuardsNoLaterPut() {
    open(full(RED));
    assertThat(cache.get(KEY)).isNull();
    cache.putIfAbsent(KEY, OLD);

    cache.put(KEY, NEW);

    assertThat(stored()).isEqualTo(NEW);
  }

  @ParameterizedTest
  @MethodSource("plainReads")
  void theWriterStillHearsOfItAndListenersHearOfTheRemoval(Read how) {
    Writer writer = new Writer();
    open(writer.behind(full(RED)), how);
    List<EventType> events = recordEvents();
    Call<String> slow = startHeldRead();
    cache.put(KEY, WRITTEN);

    finish(slow);

    assertThat(writer.records()).containsEntry(KEY, NEW);
    assertThat(stored()).isNull();
    assertThat(events).containsExactly(CREATED, REMOVED);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aCallerThatIsMerelySlowIsNotOvertaken(boolean replaced) {
    open(full(RED));
    assertThat(cache.get(KEY)).isNull();
    clock.advance(30);
    cache.cleanUp();
    if (replaced) {
      miss();
    }

    cache.put(KEY, NEW);

    assertThat(stored()).isEqualTo(NEW);
  }

  @Test
  void anAsynchronousMissGuardsAPutFromAnyThread() {
    open(full(RED));
    assertThat(Call.resultOf(cache.getAsync(KEY))).isNull();
    cache.remove(KEY);

    Call.run(() -> cache.put(KEY, OLD)).result();

    assertThat(stored()).isNull();
  }

  @Test
  void aFrameworksPutIsGuardedAfterItsReleaseAndLeavesTheNewerValue() {
    open(full(RED));
    Lookup<String> deferred = miss();
    deferred.release();
    cache.put(KEY, WRITTEN);

    deferred.put(OLD, null);

    assertThat(stored()).isEqualTo(WRITTEN);
  }

  @Test
  void aCallerThatCouldNotWaitDoesNotRemoveWhatTheRefresherLoaded() {
    open(patient(RED));
    Lookup<String> refresher = miss();
    assertThat(cache.getAll(Set.of(KEY, "its own"))).isEmpty();
    clock.advance(0.1);
    refresher.put(NEW, null);

    cache.putAll(Map.of(KEY, OLD, "its own", OLD));

    assertThat(Operation.contents(cache)).isEqualTo(Map.of(KEY, NEW, "its own", OLD));
  }

  @Test
  void aMissThatPutIfAbsentFoundAnsweredGuardsNoLaterPut() {
    open(full(RED));
    assertThat(cache.get(KEY)).isNull();
    Call.run(() -> cache.put(KEY, OLD)).result();
    assertThat(cache.putIfAbsent(KEY, OLD)).isFalse();
    cache.put(KEY, WRITTEN);

    assertThat(stored()).isEqualTo(WRITTEN);
  }

  @ParameterizedTest
  @EnumSource(names = {"LOADER", "BULK_LOADER", "ASYNC_LOADER"})
  void aMissThatALoadingReadAnsweredGuardsNoLaterPut(Read how) {
    open(full(RED), how);
    assertThat(cache.get(KEY)).isNull();
    assertThat(read()).isEqualTo(NEW);
    cache.put(KEY, WRITTEN);

    assertThat(stored()).isEqualTo(WRITTEN);
  }

  @Test
  void aPutLongAfterAMissMayBeAWriteAndLeavesNoOlderValue() {
    open(full(RED).setColdKeyWait(ZERO));
    missBesideALoad();
    clock.advance(5);
    cache.put(KEY, WRITTEN);

    assertThat(stored()).isNull();
  }

  @Test
  void aPutThatReachedTheWriterLeavesNoOtherValue() {
    Writer writer = new Writer();
    open(writer.behind(full(RED).setColdKeyWait(ZERO)));
    missBesideALoad();
    cache.put(KEY, WRITTEN);

    assertThat(writer.records()).containsEntry(KEY, WRITTEN);
    assertThat(stored()).isNull();
  }

  private void missBesideALoad() {
    Lookup<String> refresher = miss();
    assertThat(cache.get(KEY)).isNull();
    clock.advance(0.1);
    refresher.put(OLD, null);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aPutThatTheWriterRefusedIsStillGuardedWhenItIsTriedAgain(boolean inBulk) {
    Writer writer = new Writer();
    open(writer.behind(full(RED)));
    Runnable put = inBulk ? () -> cache.putAll(Map.of(KEY, OLD)) : () -> cache.put(KEY, OLD);
    assertThat(cache.get(KEY)).isNull();
    writer.refuse(KEY);
    assertThatThrownBy(put::run).isInstanceOf(CacheWriterException.class);
    writer.accept(KEY);
    elsewhere(() -> cache.remove(KEY));
    put.run();

    assertThat(stored()).isNull();
  }
}
