package io.redcache.contract.features;

import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.NEW;
import static io.redcache.testing.Values.WRITTEN;
import static java.time.Duration.ofSeconds;
import static javax.cache.event.EventType.CREATED;
import static javax.cache.event.EventType.REMOVED;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.RedCacheConfiguration;
import io.redcache.RefreshMode;
import io.redcache.testing.ContractFixture;
import io.redcache.testing.Operation;
import io.redcache.testing.Read;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A loader's null is remembered, and only loading reads can tell. */
class NegativeCachingTest extends ContractFixture {
  @ParameterizedTest
  @MethodSource("modesAndLoadingReads")
  void anAbsenceIsRememberedForItsOwnLifetime(RefreshMode mode, Read how) {
    openWithAnAbsence(mode, how);

    clock.moveToJustBefore(10);
    assertThat(read()).isNull();
    assertThat(source.loads()).isOne();
    assertThat(statistics().getNegativeHits()).isOne();
    assertThat(statistics().getMisses()).isEqualTo(2);
    assertThat(cache.estimatedSize()).isOne();

    clock.moveTo(10);
    assertThat(read()).isEqualTo(NEW);
  }

  @ParameterizedTest
  @EnumSource
  void everyOtherOperationSeesTheKeyAsAbsent(Operation operation) {
    openWithAnAbsence(RED, Read.LOADER);
    var events = recordEvents();

    assertThat(operation.on(cache, KEY)).isEqualTo(operation.resultGiven(null));

    boolean writes = operation.writesGiven(null);
    assertThat(events).isEqualTo(writes ? List.of(CREATED) : List.of());
    assertThat(read()).isEqualTo(writes ? WRITTEN : operation.removesGiven(null) ? NEW : null);
  }

  @Test
  void anAbsenceComesAndGoesWithoutEvents() {
    open(forgetful(RED), Read.LOADER);
    var events = recordEvents();
    source.answers(null);
    assertThat(read()).isNull();

    clock.moveTo(20);
    cache.cleanUp();
    source.answers(NEW);
    assertThat(read()).isEqualTo(NEW);

    assertThat(events).containsExactly(CREATED);
  }

  @Test
  void aReloadThatFindsNothingRemovesTheValueAndRemembers() {
    openDue(forgetful(RED), Read.READ_THROUGH);
    var events = recordEvents();
    source.answers(null);

    assertThat(read()).isNull();
    assertThat(read()).isNull();

    assertThat(events).containsExactly(REMOVED);
    assertThat(source.loads()).isOne();
  }

  @Test
  void aFailureIsNotAnAbsence() {
    open(forgetful(RED), Read.LOADER);
    source.fails();

    assertReadFails();
    assertReadFails();
  }

  private void openWithAnAbsence(RefreshMode mode, Read how) {
    open(forgetful(mode), how);
    source.answers(null);
    assertThat(read()).isNull();
    source.answers(NEW);
  }

  private RedCacheConfiguration<String, String> forgetful(RefreshMode mode) {
    return config(mode).setNegativeTimeToLive(ofSeconds(10));
  }
}
