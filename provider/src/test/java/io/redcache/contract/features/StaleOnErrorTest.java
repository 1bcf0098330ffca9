package io.redcache.contract.features;

import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.NEW;
import static io.redcache.testing.Values.OLD;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.RedCacheConfiguration;
import io.redcache.RefreshMode;
import io.redcache.testing.Call;
import io.redcache.testing.ContractFixture;
import io.redcache.testing.Operation;
import io.redcache.testing.Read;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The last value covers for a failing source, for a stated time and with few probes. */
class StaleOnErrorTest extends ContractFixture {
  @ParameterizedTest
  @MethodSource("electingModesAndLoadingReads")
  void theLastValueIsServedUntilTheBoundAndNoLonger(RefreshMode mode, Read how) {
    openAged(tolerant(mode), how, 250);
    cache.cleanUp();
    source.fails();

    assertThat(read()).isEqualTo(OLD);
    assertThat(read()).isEqualTo(OLD);
    assertThat(source.loads()).isOne();
    assertThat(statistics().getStaleOnErrorServes()).isEqualTo(2);
    assertThat(cache.containsKey(KEY)).isFalse();

    clock.moveToJustBefore(400);
    assertThat(read()).isEqualTo(OLD);
    clock.moveTo(400);
    assertReadFails();
  }

  @ParameterizedTest
  @MethodSource("loadingReads")
  void whileLoadsWorkNothingStaleIsServed(Read how) {
    openAged(tolerant(RED), how, 150);
    Call<String> loader = startHeldRead();

    Call<String> waiter = Call.start(this::read).awaitBlocked();

    assertThat(finish(loader)).isEqualTo(NEW);
    assertThat(waiter.result()).isEqualTo(NEW);
    assertThat(statistics().getStaleServes()).isZero();
  }

  @ParameterizedTest
  @MethodSource("loadingReads")
  void thoseWhoShareTheFirstFailureGetTheLastValueToo(Read how) {
    openAged(tolerant(RED), how, 150);
    source.fails();
    Call<String> loader = startHeldRead();
    Call<String> waiter = Call.start(this::read).awaitBlocked();

    assertThat(finish(loader)).isEqualTo(OLD);
    assertThat(waiter.result()).isEqualTo(OLD);
  }

  @ParameterizedTest
  @MethodSource("loadingReads")
  void oneCallerProbesWhileTheOthersGoOn(Read how) {
    openAged(tolerant(RED), how, 150);
    source.fails();
    assertThat(read()).isEqualTo(OLD);
    source.answers(NEW);
    clock.advance(1);

    Call<String> probe = startHeldRead();

    assertThat(read()).isEqualTo(OLD);
    assertThat(finish(probe)).isEqualTo(NEW);
    assertThat(source.loads()).isEqualTo(2);
    assertExpiresAt(251);
  }

  @ParameterizedTest
  @MethodSource("electingModes")
  void anOutageOfThirtySecondsCostsAtMostTenProbes(RefreshMode mode) {
    openAged(tolerant(mode), Read.READ_THROUGH, 95);
    source.fails();

    while (clock.seconds() < 125) {
      assertThat(read()).isEqualTo(OLD);
      clock.advance(0.05);
    }

    assertThat(source.loads()).isBetween(5, 10);
  }

  @Test
  void aRefresherThatNeverPutsCountsAsAFailure() {
    openAged(tolerant(RED).setLeaseTimeout(ofSeconds(5)), 150);
    assertThat(getElsewhere()).isNull();
    assertThat(getElsewhere()).as("nothing has failed yet").isNull();

    clock.moveTo(155);

    assertThat(getElsewhere()).as("the next probe").isNull();
    assertThat(getElsewhere()).isEqualTo(OLD);
    assertThat(statistics().getStaleOnErrorServes()).isOne();
  }

  @Test
  void refreshersThatNeverPutAreElectedEverLessOften() {
    openAged(tolerant(RED).setLeaseTimeout(ofSeconds(1)), 150);

    assertThat(secondsThatMiss(150, 215))
        .containsExactly(150, 151, 152, 153, 154, 156, 160, 168, 184, 214);
  }

  @Test
  void withoutTheSettingTheyAreElectedAtEachLeasesEnd() {
    openAged(config(RED).setMaxStale(Duration.ofMinutes(5)).setLeaseTimeout(ofSeconds(1)), 150);

    assertThat(secondsThatMiss(150, 160)).hasSize(10);
  }

  @ParameterizedTest
  @MethodSource("removals")
  void aRemovalEndsTheCover(Operation removal) {
    openAged(tolerant(RED), Read.LOADER, 150);
    source.fails();
    assertThat(read()).isEqualTo(OLD);

    removal.on(cache, KEY);

    assertReadFails();
  }

  private List<Integer> secondsThatMiss(int from, int until) {
    List<Integer> missed = new ArrayList<>();
    for (int second = from; second < until; second++) {
      clock.moveTo(second);
      if (getElsewhere() == null) {
        missed.add(second);
      }
    }
    return missed;
  }

  private RedCacheConfiguration<String, String> tolerant(RefreshMode mode) {
    return config(mode).setStaleOnError(Duration.ofMinutes(5));
  }
}
