package io.redcache.contract.protection;

import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.NEW;
import static io.redcache.testing.Values.OLD;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redcache.Protection;
import io.redcache.internal.jcache.Lookup;
import io.redcache.testing.Call;
import io.redcache.testing.Source;
import java.util.List;
import java.util.stream.IntStream;
import javax.cache.integration.CacheLoaderException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A caller gives up a miss that it will not answer. */
class ReleaseTest extends ProtectedFixture {
  private final RuntimeException failure = new Source.Outage();

  @ParameterizedTest
  @EnumSource(Protection.class)
  void waitersShareItsFailureAndTheNextCallerProbes(Protection protection) {
    open(patient(RED).setProtection(protection));
    assertThat(cache.get(KEY)).isNull();
    var waiters = Call.startBlocked(3, this::read);

    cache.release(KEY, failure);

    waiters.forEach(
        waiter ->
            assertThatThrownBy(waiter::result)
                .isInstanceOf(CacheLoaderException.class)
                .cause()
                .isSameAs(failure));
    assertThat(source.loads()).isZero();
    Call<String> probe = startHeldRead();
    Call<String> next = Call.start(this::read).awaitBlocked();
    finish(probe);
    assertThat(next.result()).isEqualTo(NEW);
    assertThat(source.loads()).isOne();
  }

  @Test
  void waitersGetTheOldValueWhereStaleOnErrorAllows() {
    openAged(patient(RED).setStaleOnError(ofSeconds(60)), 110);
    Lookup<String> leader = miss();
    var waiters = Call.startBlocked(3, this::read);

    assertThat(leader.fail(failure)).isEqualTo(OLD);

    assertThat(waiters).extracting(Call::result).containsOnly(OLD);
    assertThat(statistics().getStaleOnErrorServes()).isEqualTo(4);
  }

  @Test
  void withNoFailureWaitersAllMissAndForASecondNobodyWaits() {
    open(patient(RED));
    assertThat(cache.get(KEY)).isNull();
    var waiters = Call.startBlocked(3, () -> cache.get(KEY));

    cache.release(KEY);

    assertThat(waiters).extracting(Call::result).containsOnlyNulls();
    clock.moveToJustBefore(1);
    assertThat(getElsewhere()).isNull();
    assertThat(getElsewhere()).isNull();
    clock.moveTo(1);
    Lookup<String> elected = miss();
    Call<String> waiter = Call.start(() -> cache.get(KEY)).awaitBlocked();
    elected.put(NEW, null);
    assertThat(waiter.result()).isEqualTo(NEW);
  }

  @Test
  void callersOfWhatIsNeverCachedAreNeverQueued() {
    open(patient(RED));
    miss().release();

    for (int i = 0; i < 10; i++) {
      clock.advance(0.3);
      List.of(miss(), miss()).forEach(Lookup::release);
    }

    assertThat(statistics().getColdKeyWaits()).isZero();
  }

  @Test
  void anEarlyMissThatIsGivenUpBacksOffAndTheValueIsStillServed() {
    openDue(config(RED));
    assertThat(cache.get(KEY)).isNull();

    cache.release(KEY, failure);

    assertThat(cache.get(KEY)).isEqualTo(OLD);
    clock.advance(0.25);
    assertThat(getElsewhere()).isNull();
  }

  @Test
  void itDoesNothingWithoutALease() {
    open(patient(RED));
    Lookup<String> leader = miss();
    Call<String> waiter = Call.start(() -> cache.get(KEY)).awaitBlocked();

    cache.release(KEY);
    cache.release(KEY, failure);
    leader.put(NEW, null);
    leader.release();

    assertThat(waiter.result()).isEqualTo(NEW);
    cache.close();
    cache.release(KEY);
  }

  @Test
  void aFailureIsSharedHoweverManyCameBeforeIt() {
    open(patient(RED));
    IntStream.range(0, scaled(1_100)).forEach(i -> framework().lookUp("key " + i).fail(failure));
    Lookup<String> leader = miss();
    Call<String> waiter = Call.start(() -> cache.get(KEY)).awaitBlocked();
    leader.fail(failure);

    assertThatThrownBy(waiter::result).cause().isSameAs(failure);
  }
}
