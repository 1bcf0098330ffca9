package io.redcache.contract.refresh;

import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Call.elsewhere;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.OLD;
import static io.redcache.testing.Values.WRITTEN;
import static io.redcache.testing.Values.entries;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.RefreshMode;
import io.redcache.testing.ContractFixture;
import io.redcache.testing.Operation;
import io.redcache.testing.Read;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Check-lock-check code reads twice before it writes, so the refresher must miss twice. */
class RecheckTest extends ContractFixture {
  static List<Operation> operationsOnTheKey() {
    return operations(operation -> operation != Operation.ITERATE && !operation.removesGiven(OLD));
  }

  @ParameterizedTest
  @MethodSource("electingModes")
  void theElectedThreadMissesOnceMoreAndNobodyElseDoes(RefreshMode mode) {
    openDue(config(mode));

    assertThat(cache.get(KEY)).isNull();
    assertThat(getElsewhere()).isEqualTo(OLD);
    assertThat(cache.get(KEY)).isNull();
    assertThat(cache.get(KEY)).isEqualTo(OLD);
    assertThat(statistics().getMisses()).isEqualTo(2);
  }

  @ParameterizedTest
  @MethodSource("earlyModes")
  void theSecondMissDoesNotDependOnTheDraw(RefreshMode mode) {
    openDue(config(mode));
    assertThat(cache.get(KEY)).isNull();

    draw = 0.999;

    assertThat(cache.get(KEY)).isNull();
    assertThat(cache.get(KEY)).isEqualTo(OLD);
  }

  @Test
  void eachKeyOfABulkReadMissesOnceMore() {
    open(config(RED));
    cache.putAll(entries(20));
    clock.moveTo(80);
    Set<String> keys = entries(20).keySet();

    assertThat(cache.getAll(keys)).isEmpty();
    assertThat(cache.getAll(keys)).isEmpty();
    assertThat(cache.getAll(keys)).isEqualTo(entries(20));
  }

  @Test
  void workOnOtherKeysAndCachesDoesNotCancelIt() {
    openDue(config(RED));
    var other = caches.create(config(RED));
    assertThat(cache.get(KEY)).isNull();

    cache.put("other", WRITTEN);
    other.put(KEY, WRITTEN);

    assertThat(cache.get("other")).isEqualTo(WRITTEN);
    assertThat(other.get(KEY)).isEqualTo(WRITTEN);
    assertThat(cache.get(KEY)).isNull();
  }

  @ParameterizedTest
  @MethodSource("changes")
  void aChangeByAnotherThreadCancelsIt(Operation change) {
    openDue(fixedDeadline(RED));
    assertThat(cache.get(KEY)).isNull();
    draw = 0.999;

    elsewhere(() -> change.on(cache, KEY));
    elsewhere(() -> cache.putIfAbsent(KEY, WRITTEN));

    assertThat(cache.get(KEY)).isEqualTo(WRITTEN);
  }

  @ParameterizedTest
  @MethodSource("operationsOnTheKey")
  void anyOtherOperationOnTheKeyByThatThreadCancelsIt(Operation operation) {
    openDue(fixedDeadline(RED));
    assertThat(cache.get(KEY)).isNull();
    draw = 0.999;

    operation.on(cache, KEY);

    assertThat(cache.get(KEY)).isEqualTo(operation.writesGiven(OLD) ? WRITTEN : OLD);
  }

  @Test
  void anotherThreadsReadsDoNotCancelIt() {
    openDue(config(RED));
    assertThat(cache.get(KEY)).isNull();

    assertThat(elsewhere(() -> cache.containsKey(KEY))).isTrue();
    assertThat(elsewhere(() -> cache.putIfAbsent(KEY, WRITTEN))).isFalse();

    assertThat(cache.get(KEY)).isNull();
  }

  @ParameterizedTest
  @MethodSource("loadingReads")
  void aLoadingReadDoesNotSetIt(Read how) {
    openDue(config(RED), how);
    source.fails();

    assertThat(read()).isEqualTo(OLD);

    assertThat(cache.get(KEY)).isEqualTo(OLD);
    assertThat(source.loads()).isOne();
  }
}
