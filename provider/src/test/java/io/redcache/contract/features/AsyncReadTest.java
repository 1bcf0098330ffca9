package io.redcache.contract.features;

import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Call.elsewhere;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.NEW;
import static io.redcache.testing.Values.OLD;
import static io.redcache.testing.Values.WRITTEN;
import static javax.cache.event.EventType.UPDATED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redcache.RedCacheConfiguration;
import io.redcache.RefreshMode;
import io.redcache.testing.Call;
import io.redcache.testing.ContractFixture;
import io.redcache.testing.Gate;
import io.redcache.testing.ManualExecutor;
import io.redcache.testing.Operation;
import io.redcache.testing.Read;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import javax.cache.integration.CacheLoaderException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code getAsync}, {@code refresh} and the bulk loader, where they differ from other reads. */
class AsyncReadTest extends ContractFixture {
  private final ManualExecutor executor = new ManualExecutor();

  @Test
  void aReadThroughLoadRunsOnTheExecutorAndIsShared() {
    open(manual(RED), Read.READ_THROUGH);

    var first = cache.getAsync(KEY);
    var second = cache.getAsync(KEY);
    assertThat(first).isNotDone();
    executor.runAll();

    assertThat(List.of(first, second)).extracting(Call::resultOf).containsOnly(NEW);
    assertThat(source.loads()).isOne();
    assertThat(cache.getAsync(KEY)).isCompletedWithValue(NEW);
  }

  @Test
  void withNoLoaderItMissesEarlyAsGetDoes() {
    openDue(config(RED));

    assertThat(elsewhere(() -> cache.getAsync(KEY))).isCompletedWithValue(null);
    assertThat(elsewhere(() -> cache.getAsync(KEY))).isCompletedWithValue(OLD);
  }

  @Test
  void cancellingOneResultLeavesTheLoadForTheOthers() {
    open(config(RED));
    CompletableFuture<String> load = new CompletableFuture<>();
    var first = cache.getAsync(KEY, key -> load);
    var second = cache.getAsync(KEY, key -> CompletableFuture.completedFuture("a second load"));

    first.cancel(true);
    load.complete(NEW);

    assertThat(Call.resultOf(second)).isEqualTo(NEW);
    assertThat(stored()).isEqualTo(NEW);
  }

  @Test
  void aLoaderThatThrowsOrReturnsNoStageFailsTheFuture() {
    open(config(RED));
    source.fails();

    var threw = cache.getAsync(KEY, key -> CompletableFuture.completedFuture(source.load(key)));
    var gaveNull = cache.getAsync(KEY, key -> null);

    assertThatThrownBy(threw::join).hasCauseInstanceOf(CacheLoaderException.class);
    assertThatThrownBy(gaveNull::join).hasCauseInstanceOf(CacheLoaderException.class);
    assertThat(cache.get(KEY, key -> NEW)).isEqualTo(NEW);
  }

  @Test
  void aFullExecutorFailsTheFutureAndLeavesTheKeyUsable() {
    open(manual(RED), Read.READ_THROUGH);
    executor.setFull(true);

    assertThatThrownBy(() -> Call.resultOf(cache.getAsync(KEY)))
        .isInstanceOf(CacheLoaderException.class);
    assertThatThrownBy(() -> Call.resultOf(cache.refresh(KEY)))
        .isInstanceOf(CacheLoaderException.class);

    assertThat(read()).isEqualTo(NEW);
  }

  @ParameterizedTest
  @MethodSource("modes")
  void refreshReloadsAFreshEntryAndStartsANewLifetime(RefreshMode mode) {
    openAged(manual(mode), 10);
    var events = recordEvents();

    var first = cache.refresh(KEY);
    var second = cache.refresh(KEY);
    assertThat(cache.get(KEY)).isEqualTo(OLD);
    executor.runAll();

    assertThat(List.of(first, second)).extracting(Call::resultOf).containsOnly(NEW);
    assertThat(source.loads()).isOne();
    assertThat(events).containsExactly(UPDATED);
    assertExpiresAt(110);
  }

  @Test
  void refreshSharesAReadersLoad() {
    open(config(RED), Read.READ_THROUGH);
    Call<String> reader = startHeldRead();

    var refreshed = cache.refresh(KEY);
    finish(reader);

    assertThat(Call.resultOf(refreshed)).isEqualTo(NEW);
    assertThat(source.loads()).isOne();
  }

  @Test
  void aFailedRefreshReportsItsFailureAndKeepsTheValue() {
    openAged(config(RED), 10);
    source.fails();

    assertThatThrownBy(() -> Call.resultOf(cache.refresh(KEY)))
        .isInstanceOf(CacheLoaderException.class);

    assertThat(cache.get(KEY)).isEqualTo(OLD);
  }

  @Test
  void aWriteBeatsARefresh() {
    openAged(config(RED), 10);
    Gate gate = source.holdNextLoad();
    var refreshed = cache.refresh(KEY);
    gate.awaitArrival();

    cache.put(KEY, WRITTEN);
    gate.open();

    assertThat(Call.resultOf(refreshed)).isEqualTo(NEW);
    assertThat(stored()).isEqualTo(WRITTEN);
  }

  @Test
  void refreshNeedsALoader() {
    cache = caches.create(config(RED));

    assertThatIllegalStateException()
        .isThrownBy(() -> cache.refresh(KEY).join())
        .withMessageContainingAll(cache.getName(), "CacheLoader");
  }

  @Test
  void aBulkLoaderIsNotCalledForHitsAndItsExtraKeysAreIgnored() {
    openAged(config(RED), 10);

    assertThat(cache.getAll(Set.of(KEY), source::loadAll)).containsOnlyKeys(KEY);
    assertThat(cache.getAll(Set.of(KEY, "a"), keys -> Map.of(KEY, NEW, "a", NEW, "extra", NEW)))
        .isEqualTo(Map.of(KEY, OLD, "a", NEW))
        .isEqualTo(Operation.contents(cache));
    assertThat(source.bulkCalls()).isEmpty();
  }

  private RedCacheConfiguration<String, String> manual(RefreshMode mode) {
    return fixedDeadline(mode).setRefreshExecutor(executor);
  }
}
