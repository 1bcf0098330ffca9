package io.redcache.contract.refresh;

import static io.redcache.RefreshMode.BUSY_LOCK;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.NEW;
import static io.redcache.testing.Values.OLD;
import static javax.cache.event.EventType.REMOVED;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.RefreshMode;
import io.redcache.testing.ContractFixture;
import io.redcache.testing.Operation;
import io.redcache.testing.Read;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Every operation but the reads sees exactly what the specification says. */
class ExactOperationsTest extends ContractFixture {
  static Stream<Arguments> earlyModesAndOperations() {
    return cross(earlyModes(), operations(any -> true));
  }

  static List<Operation> operationsThatLeaveAnAbsentKey() {
    return operations(operation -> !operation.changesGiven(null));
  }

  @ParameterizedTest
  @MethodSource("earlyModesAndOperations")
  void noneMissesEarly(RefreshMode mode, Operation operation) {
    openAged(config(mode), 99);

    assertThat(operation.on(cache, KEY)).isEqualTo(operation.resultGiven(OLD));
    assertThat(statistics().getEarlyMisses()).isZero();
  }

  @ParameterizedTest
  @EnumSource
  void noneSeesAStaleValue(Operation operation) {
    openDue(config(BUSY_LOCK));
    assertThat(getElsewhere()).isNull();

    assertThat(operation.on(cache, KEY)).isEqualTo(operation.resultGiven(null));
    assertThat(statistics().getStaleServes()).isZero();
  }

  @ParameterizedTest
  @MethodSource("operationsThatLeaveAnAbsentKey")
  void oneThatChangesNothingLeavesTheStaleCopy(Operation operation) {
    openDue(config(BUSY_LOCK));
    assertThat(getElsewhere()).isNull();

    operation.on(cache, KEY);

    assertThat(getElsewhere()).isEqualTo(OLD);
  }

  @ParameterizedTest
  @MethodSource("removals")
  void everyRemovalPurgesTheStaleCopy(Operation removal) {
    openDue(config(BUSY_LOCK));
    var events = recordEvents();

    removal.on(cache, KEY);

    assertThat(getElsewhere()).isNull();
    assertThat(getElsewhere()).isNull();
    assertThat(events).doesNotContain(REMOVED);
    assertThat(statistics().getRemovals()).isZero();
  }

  @Test
  void aRemovalOfSomeOtherValuePurgesItToo() {
    openDue(config(BUSY_LOCK));
    assertThat(getElsewhere()).isNull();

    assertThat(cache.remove(KEY, "something else")).isFalse();

    assertThat(getElsewhere()).isNull();
  }

  @Test
  void aProcessorThatReadsThroughLoadsInsteadOfSeeingTheStaleValue() {
    openDue(config(BUSY_LOCK), Read.READ_THROUGH);

    assertThat(Operation.INVOKE_GET.on(cache, KEY)).isEqualTo(NEW);
    assertExpiresAt(210);
  }
}
