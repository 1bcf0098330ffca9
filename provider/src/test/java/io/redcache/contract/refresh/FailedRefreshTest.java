package io.redcache.contract.refresh;

import static io.redcache.RefreshMode.BUSY_LOCK;
import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.NEW;
import static io.redcache.testing.Values.OLD;
import static java.time.Duration.ofSeconds;
import static javax.cache.event.EventType.EXPIRED;
import static javax.cache.event.EventType.REMOVED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redcache.RefreshMode;
import io.redcache.testing.Call;
import io.redcache.testing.ContractFixture;
import io.redcache.testing.Read;
import io.redcache.testing.Writer;
import javax.cache.integration.CacheLoaderException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A refresh that fails, or finds nothing, while there is still a value. */
class FailedRefreshTest extends ContractFixture {
  @ParameterizedTest
  @MethodSource("electingModesAndLoadingReads")
  void theRefresherGetsTheOldValueAndTheFailureIsReported(RefreshMode mode, Read how) {
    openDue(config(mode), how);
    var events = recordEvents();
    source.fails();

    assertThat(read()).isEqualTo(OLD);

    assertThat(statistics().getLoads()).isOne();
    assertThat(statistics().getFailedLoads()).isOne();
    assertThat(events).isEmpty();
    assertLogged();
  }

  @ParameterizedTest
  @MethodSource("loadingReads")
  void theBackoffDoublesUpToThirtySeconds(Read how) {
    openAged(config(RED).setTimeToLive(ofSeconds(1000)), how, 800);
    source.fails();
    assertThat(read()).isEqualTo(OLD);

    for (double backoff : new double[] {0.25, 0.5, 1, 2, 4, 8, 16, 30, 30}) {
      assertNextTryAfter(backoff);
    }
    assertThat(statistics().getExpiredLeases()).isZero();
  }

  @Test
  void theFirstBackoffFitsAShortLifetime() {
    openAged(config(RED).setTimeToLive(ofSeconds(1)), Read.LOADER, 0.8);
    source.fails();
    assertThat(read()).isEqualTo(OLD);

    assertNextTryAfter(0.1);
  }

  @Test
  void aSuccessRenewsTheEntryAndResetsTheBackoff() {
    openDue(fixedDeadline(RED), Read.LOADER);
    source.fails();
    assertThat(read()).isEqualTo(OLD);
    assertNextTryAfter(0.25);

    source.answers(OLD);
    assertNextTryAfter(0.5);
    source.fails();
    clock.advance(80);
    assertThat(read()).isEqualTo(OLD);

    assertNextTryAfter(0.25);
  }

  @ParameterizedTest
  @MethodSource("loadingReads")
  void aValueThatExpiredDuringTheFailedLoadIsNotServed(Read how) {
    openDue(config(RED), how);
    source.fails();
    Call<String> refresher = startHeldRead();

    clock.moveTo(100);

    assertThatThrownBy(() -> finish(refresher)).isInstanceOf(CacheLoaderException.class);
  }

  @ParameterizedTest
  @MethodSource("loadingReads")
  void aValueThatWasRemovedDuringTheFailedLoadIsNotServed(Read how) {
    openDue(config(RED), how);
    source.fails();
    Call<String> refresher = startHeldRead();

    cache.remove(KEY);

    assertThatThrownBy(() -> finish(refresher)).isInstanceOf(CacheLoaderException.class);
  }

  @ParameterizedTest
  @MethodSource("loadingReads")
  void theBackoffDoesNotHoldBackACallerWithNoValue(Read how) {
    openAged(config(RED), how, 99.9);
    source.fails();
    assertThat(read()).isEqualTo(OLD);
    source.answers(NEW);

    clock.moveTo(100);

    assertThat(read()).isEqualTo(NEW);
  }

  @ParameterizedTest
  @MethodSource("electingModesAndLoadingReads")
  void aReloadThatFindsNothingRemovesTheEntryWithoutTheWriter(RefreshMode mode, Read how) {
    Writer writer = new Writer();
    openDue(writer.behind(config(mode)), how);
    var events = recordEvents();
    source.answers(null);

    assertThat(read()).isNull();

    assertThat(cache.estimatedSize()).isZero();
    assertThat(events).containsExactly(mode == BUSY_LOCK ? EXPIRED : REMOVED);
    assertThat(writer.records()).containsEntry(KEY, OLD);
  }

  private void assertNextTryAfter(double seconds) {
    int loads = source.loads();
    double end = clock.seconds() + seconds;
    clock.moveToJustBefore(end);
    assertThat(read()).isEqualTo(OLD);
    assertThat(source.loads()).as("loads within a backoff of %s s", seconds).isEqualTo(loads);
    clock.moveTo(end);
    assertThat(read()).isEqualTo(OLD);
    assertThat(source.loads()).as("loads after a backoff of %s s", seconds).isEqualTo(loads + 1);
  }
}
