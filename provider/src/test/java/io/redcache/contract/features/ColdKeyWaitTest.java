package io.redcache.contract.features;

import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Await.eventually;
import static io.redcache.testing.Call.elsewhere;
import static io.redcache.testing.Call.inParallel;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.NEW;
import static io.redcache.testing.Values.WRITTEN;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.RedCacheConfiguration;
import io.redcache.RefreshMode;
import io.redcache.testing.Call;
import io.redcache.testing.ContractFixture;
import io.redcache.testing.Read;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Get-then-put on a key with no value: the first miss computes, and the others wait for it. */
class ColdKeyWaitTest extends ContractFixture {
  static Stream<Arguments> modesAndPlainReads() {
    return cross(modes(), List.of(Read.GET_THEN_PUT, Read.GET_ALL_THEN_PUT_ALL));
  }

  @ParameterizedTest
  @MethodSource("modesAndPlainReads")
  void laterReadersGetWhatTheFirstOnePuts(RefreshMode mode, Read how) {
    open(patient(mode), how);
    Call<String> first = startHeldRead();
    var waiters = Call.startBlocked(3, this::read);

    finish(first);

    assertThat(waiters).extracting(Call::result).containsOnly(NEW);
    assertThat(source.loads()).isOne();
    assertThat(statistics().getColdKeyWaits()).isEqualTo(3);
    assertThat(statistics().getColdKeyTimeouts()).isZero();
    assertThat(statistics().getHits() + statistics().getMisses()).isEqualTo(4);
  }

  @Test
  void twoHundredThreadsMakeOneLoad() {
    open(patient(RED));

    inParallel(200, thread -> assertThat(read()).isEqualTo(NEW));

    assertThat(source.loads()).isOne();
  }

  @Test
  void anExpiredKeyIsAColdKey() {
    openAged(patient(RED), 100);
    Call<String> first = startHeldRead();
    cache.cleanUp();

    Call<String> waiter = Call.start(this::read).awaitBlocked();

    finish(first);
    assertThat(waiter.result()).isEqualTo(NEW);
    assertThat(source.loads()).isOne();
  }

  @Test
  void theWaitIsBounded() {
    open(config(RED).setColdKeyWait(ofMillis(20)));
    assertThat(getElsewhere()).isNull();

    assertThat(getElsewhere()).isNull();

    assertThat(statistics().getColdKeyWaits()).isOne();
    assertThat(statistics().getColdKeyTimeouts()).isOne();
  }

  @Test
  void theFirstReaderDoesNotWaitForItself() {
    open(patient(RED));

    assertThat(elsewhere(() -> Arrays.asList(cache.get(KEY), cache.get(KEY)))).containsOnlyNulls();
    assertThat(statistics().getColdKeyWaits()).isZero();
  }

  @Test
  void nobodyWaitsForALeaseThatRanOut() {
    open(patient(RED).setLeaseTimeout(ofSeconds(5)));
    assertThat(getElsewhere()).isNull();

    clock.moveTo(5);

    assertThat(getElsewhere()).isNull();
    assertThat(statistics().getColdKeyWaits()).isZero();
  }

  @Test
  void theFirstReadersLeaseIsAsLongAsTheWait() {
    open(patient(RED));
    assertThat(getElsewhere()).isNull();
    clock.moveTo(3000);

    Call<String> waiter = Call.start(() -> cache.get(KEY)).awaitBlocked();
    cache.put(KEY, NEW);

    assertThat(waiter.result()).isEqualTo(NEW);
    assertThat(statistics().getColdKeyWaits()).isOne();
  }

  @Test
  void aRemovalHandsTheKeyToOneWaiter() {
    open(patient(RED));
    assertThat(getElsewhere()).isNull();
    var waiters = Call.startBlocked(3, this::read);

    cache.remove(KEY);

    assertThat(waiters).extracting(Call::result).containsOnly(NEW);
    assertThat(source.loads()).isOne();
  }

  @Test
  void anInterruptedWaiterMissesAndKeepsItsFlag() {
    open(patient(RED));
    assertThat(getElsewhere()).isNull();
    var waiter = Call.start(() -> cache.get(KEY) == null && Thread.interrupted()).awaitBlocked();

    waiter.interrupt();

    assertThat(waiter.result()).isTrue();
  }

  @Test
  void closingTheCacheEndsTheWait() {
    open(patient(RED));
    assertThat(getElsewhere()).isNull();
    Call<String> waiter = Call.start(() -> cache.get(KEY)).awaitBlocked();

    cache.close();

    eventually(() -> assertThat(waiter.isDone()).isTrue());
  }

  @Test
  void otherOperationsAndAsynchronousReadsNeverWait() {
    open(patient(RED));
    assertThat(getElsewhere()).isNull();

    assertThat(elsewhere(() -> cache.getAsync(KEY).join())).isNull();
    assertThat(elsewhere(() -> cache.containsKey(KEY))).isFalse();
    assertThat(elsewhere(() -> cache.putIfAbsent(KEY, WRITTEN))).isTrue();
  }

  private RedCacheConfiguration<String, String> patient(RefreshMode mode) {
    return config(mode).setColdKeyWait(ofHours(1));
  }
}
