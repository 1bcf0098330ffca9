package io.redcache.contract.refresh;

import static io.redcache.RefreshMode.BUSY_LOCK;
import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Call.elsewhere;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.NEW;
import static io.redcache.testing.Values.OLD;
import static io.redcache.testing.Values.WRITTEN;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.EntryPolicy;
import io.redcache.EntrySettings;
import io.redcache.RefreshMode;
import io.redcache.testing.Call;
import io.redcache.testing.ContractFixture;
import io.redcache.testing.Gate;
import io.redcache.testing.Operation;
import io.redcache.testing.Read;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import javax.cache.integration.CompletionListenerFuture;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A write or removal beats a load in flight. */
class LoadRaceTest extends ContractFixture {
  private static final List<Read> READS =
      List.of(Read.READ_THROUGH, Read.BULK_LOADER, Read.ASYNC_LOADER);

  static Stream<Arguments> changesOfALiveKey() {
    return cross(changes(), READS);
  }

  static Stream<Arguments> changesOfAnAbsentKey() {
    return cross(operations(operation -> operation.changesGiven(null)), READS);
  }

  @ParameterizedTest
  @MethodSource("changesOfALiveKey")
  void aChangeBeatsARefresh(Operation change, Read how) {
    openDue(config(RED), how);

    assertBeatsTheLoad(change, OLD);
  }

  @ParameterizedTest
  @MethodSource("changesOfAnAbsentKey")
  void aChangeBeatsAColdLoad(Operation change, Read how) {
    open(config(RED), how);

    assertBeatsTheLoad(change, null);
  }

  @ParameterizedTest
  @MethodSource("changesOfAnAbsentKey")
  void aChangeBeatsTheRefreshOfAStaleCopy(Operation change, Read how) {
    openDue(config(BUSY_LOCK), how);

    assertBeatsTheLoad(change, null);
  }

  @ParameterizedTest
  @MethodSource("modesAndLoadingReads")
  void aReadAfterARemovalNeverJoinsTheOlderLoad(RefreshMode mode, Read how) {
    open(config(mode), how);
    Call<String> older = startHeldRead();
    Call<String> joinedBefore = Call.start(this::read).awaitBlocked();
    cache.remove(KEY);
    source.answers("newer");

    assertThat(elsewhere(() -> read())).isEqualTo("newer");

    assertThat(finish(older)).isEqualTo(NEW);
    assertThat(joinedBefore.result()).isIn(NEW, "newer");
    assertThat(stored()).isEqualTo("newer");
  }

  @Test
  void aBeatenLoadThatEndsFirstLeavesTheNewerOneAlone() {
    open(config(RED), Read.LOADER);
    Gate olderGate = source.holdNextLoad();
    Call<String> older = Call.start(this::read);
    olderGate.awaitArrival();
    cache.remove(KEY);
    source.answers("newer");
    Call<String> newer = startHeldRead();

    olderGate.open();
    assertThat(older.result()).isEqualTo(NEW);
    Call<String> waiter = Call.start(this::read).awaitBlocked();

    assertThat(finish(newer)).isEqualTo("newer");
    assertThat(waiter.result()).isEqualTo("newer");
    assertThat(stored()).isEqualTo("newer");
    assertThat(source.loads()).isEqualTo(2);
  }

  @ParameterizedTest
  @MethodSource("loadingReads")
  void aBeatenLoadThatFindsNothingRemovesNothing(Read how) {
    openDue(config(RED), how);
    source.answers(null);
    Call<String> refresher = startHeldRead();

    cache.put(KEY, WRITTEN);

    assertThat(finish(refresher)).isNull();
    assertThat(stored()).isEqualTo(WRITTEN);
  }

  @Test
  void aWriteWithAZeroLifetimeBeatsALoadToo() {
    var policy =
        (EntryPolicy<String, String>)
            (key, value) ->
                EntrySettings.defaults().withTimeToLive(ofSeconds(value.equals(NEW) ? 9 : 0));
    open(config(RED).setEntryPolicy(policy), Read.LOADER);
    Call<String> loader = startHeldRead();

    cache.put(KEY, WRITTEN);

    assertThat(finish(loader)).isEqualTo(NEW);
    assertThat(stored()).isNull();
  }

  @Test
  void aChangeToOneKeyLeavesTheRestOfABulkLoad() {
    open(config(RED), Read.READ_THROUGH_ALL);
    Gate gate = source.holdNextLoad();
    var bulk = Call.start(() -> cache.getAll(Set.of("a", "b", "c")));
    gate.awaitArrival();

    cache.remove("a");
    cache.put("b", WRITTEN);

    assertThat(finish(bulk)).isEqualTo(Map.of("a", NEW, "b", NEW, "c", NEW));
    assertThat(Operation.contents(cache)).isEqualTo(Map.of("b", WRITTEN, "c", NEW));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aRemovalBeatsLoadAll(boolean replace) {
    open(config(RED));
    Gate gate = source.holdNextLoad();
    var done = new CompletionListenerFuture();
    cache.loadAll(Set.of(KEY), replace, done);
    gate.awaitArrival();

    cache.remove(KEY);
    gate.open();

    Call.resultOf(done);
    assertThat(stored()).isNull();
  }

  @Test
  void aLoadAllThatReplacesBeatsAnOlderLoad() {
    open(config(RED), Read.READ_THROUGH);
    Call<String> older = startHeldRead();
    source.answers("newer");
    var done = new CompletionListenerFuture();

    cache.loadAll(Set.of(KEY), true, done);
    Call.resultOf(done);

    assertThat(finish(older)).isEqualTo(NEW);
    assertThat(stored()).isEqualTo("newer");
  }

  private void assertBeatsTheLoad(Operation change, @Nullable String live) {
    Call<String> loader = startHeldRead();

    assertThat(elsewhere(() -> change.on(cache, KEY))).isEqualTo(change.resultGiven(live));
    var events = recordEvents();

    assertThat(finish(loader)).isEqualTo(NEW);
    assertThat(stored()).isEqualTo(change.writesGiven(live) ? WRITTEN : null);
    assertThat(events).isEmpty();
  }
}
