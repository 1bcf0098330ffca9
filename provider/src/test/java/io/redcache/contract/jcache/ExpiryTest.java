package io.redcache.contract.jcache;

import static io.redcache.RefreshMode.BUSY_LOCK;
import static io.redcache.RefreshMode.OFF;
import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Await.eventually;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.NEW;
import static io.redcache.testing.Values.OLD;
import static io.redcache.testing.Values.WRITTEN;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static javax.cache.event.EventType.EXPIRED;
import static javax.cache.event.EventType.UPDATED;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.RefreshMode;
import io.redcache.testing.Backend.Feature;
import io.redcache.testing.Call;
import io.redcache.testing.ContractFixture;
import io.redcache.testing.Operation;
import io.redcache.testing.Policy;
import io.redcache.testing.Read;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.cache.expiry.CreatedExpiryPolicy;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Expiry policies at their edges. */
class ExpiryTest extends ContractFixture {
  private static final double TWO_CENTURIES = 200 * 365 * 86_400.0;

  static Stream<Arguments> modesAndUnits() {
    return cross(modes(), List.of(DAYS, MILLISECONDS));
  }

  @ParameterizedTest
  @MethodSource("modesAndUnits")
  void noPolicysDurationOverflows(RefreshMode mode, TimeUnit unit) {
    var longest = new javax.cache.expiry.Duration(unit, Long.MAX_VALUE);
    var policy = new Policy(() -> longest, () -> longest, () -> longest);
    for (var factory : List.of(CreatedExpiryPolicy.factoryOf(longest), policy.factory())) {
      open(config(mode).setExpiryPolicyFactory(factory));
      cache.put(KEY, OLD);
      assertThat(cache.get(KEY)).isEqualTo(OLD);
      cache.put(KEY, WRITTEN);
      clock.advance(TWO_CENTURIES / 2);
      cache.cleanUp();

      assertThat(cache.get(KEY)).isEqualTo(WRITTEN);
    }
  }

  @ParameterizedTest
  @MethodSource("electingModes")
  void noSettingsDurationOverflows(RefreshMode mode) {
    Duration longest = ofSeconds(Long.MAX_VALUE);
    openDue(
        config(mode)
            .setMaxStale(longest)
            .setStaleOnError(longest)
            .setLeaseTimeout(longest)
            .setColdKeyWait(longest)
            .setNegativeTimeToLive(longest)
            .setHardTimeout(longest));
    assertThat(getElsewhere()).isNull();
    assertThat(cache.get("absent", key -> null)).isNull();

    clock.advance(TWO_CENTURIES);
    cache.cleanUp();

    assertThat(getElsewhere()).isEqualTo(OLD);
    assertThat(cache.get("absent", key -> NEW)).isNull();
    assertThat(cache.get("cold", key -> NEW)).isEqualTo(NEW);
  }

  @ParameterizedTest
  @ValueSource(longs = {Long.MIN_VALUE, -50_000_000_000L, Long.MAX_VALUE - 50_000_000_000L})
  void aClockMayHaveAnyOrigin(long origin) {
    long zero = clock.nanoTime();
    openDue(config(RED).setTimeSource(() -> origin + (clock.nanoTime() - zero)));

    assertThat(read()).isEqualTo(NEW);

    assertExpiresAt(180);
  }

  @ParameterizedTest
  @MethodSource("creations")
  void aZeroLifetimeOnCreationStoresNothing(Operation creation) {
    open(config(BUSY_LOCK).setTimeToLive(Duration.ZERO).setMaxStale(ofHours(1)));
    var events = recordEvents();

    assertThat(creation.on(cache, KEY)).isEqualTo(creation.resultGiven(null));

    assertThat(cache.estimatedSize()).isZero();
    assertThat(events).isEmpty();
    assertThat(statistics().getPuts()).isZero();
  }

  @ParameterizedTest
  @MethodSource("loadingReads")
  void aLoadWithAZeroLifetimeStillReachesItsCallers(Read how) {
    open(config(RED).setTimeToLive(Duration.ZERO), how);
    Call<String> first = startHeldRead();
    Call<String> waiter = Call.start(this::read).awaitBlocked();

    assertThat(finish(first)).isEqualTo(NEW);
    assertThat(waiter.result()).isEqualTo(NEW);
    assertThat(cache.estimatedSize()).isZero();
  }

  @ParameterizedTest
  @MethodSource("updates")
  void aZeroLifetimeOnUpdateUpdatesAndThenExpires(Operation update) {
    var policy = Policy.created(100).onUpdate(() -> Policy.seconds(0));
    openAged(config(BUSY_LOCK).setExpiryPolicyFactory(policy.factory()), 1);
    var events = recordEvents();

    assertThat(update.on(cache, KEY)).isEqualTo(update.resultGiven(OLD));

    assertThat(events).containsExactly(UPDATED, EXPIRED);
    assertThat(cache.estimatedSize()).isZero();
  }

  @ParameterizedTest
  @MethodSource("creations")
  void aPolicyThatThrowsOnCreationGivesAMinute(Operation creation) {
    open(
        config(OFF).setExpiryPolicyFactory(Policy.created(1).onCreation(Policy::broken).factory()));

    creation.on(cache, KEY);

    assertLogged();
    assertExpiresAt(60);
  }

  @ParameterizedTest
  @MethodSource("updates")
  void aPolicyThatThrowsOnUpdateKeepsTheDeadline(Operation update) {
    var policy = Policy.created(100).onUpdate(Policy::broken);
    openAged(config(OFF).setExpiryPolicyFactory(policy.factory()), 10);

    update.on(cache, KEY);

    assertThat(stored()).isEqualTo(WRITTEN);
    assertLogged();
    assertExpiresAt(100);
  }

  @ParameterizedTest
  @MethodSource("reads")
  void aPolicyThatThrowsOnAccessKeepsTheDeadline(Read how) {
    var policy = Policy.created(100).onAccess(Policy::broken);
    openAged(config(RED).setExpiryPolicyFactory(policy.factory()), how, 10);

    assertThat(read()).isEqualTo(OLD);

    assertLogged();
    assertExpiresAt(100);
  }

  @ParameterizedTest
  @MethodSource("loadingReads")
  void aLoadUnderAnAccessPolicyGetsTheLifetimeForCreation(Read how) {
    var policy = Policy.created(100).onAccess(() -> Policy.seconds(5));
    open(config(RED).setExpiryPolicyFactory(policy.factory()), how);

    assertThat(read()).isEqualTo(NEW);

    assertExpiresAt(100);
  }

  @ParameterizedTest
  @MethodSource("modes")
  void anUnreadEntryIsReclaimedWithOneEventOnceItCannotBeServed(RefreshMode mode) {
    assumeSupported(Feature.PROMPT_RECLAIM);
    int end = mode == BUSY_LOCK ? 200 : 100;
    openAged(config(mode), end - 0.001);
    var events = recordEvents();
    cache.cleanUp();
    assertThat(cache.estimatedSize()).isOne();

    clock.moveTo(end + 1);
    cache.cleanUp();

    eventually(() -> assertThat(events).containsExactly(EXPIRED));
    assertThat(cache.estimatedSize()).isZero();
    assertThat(cache.get(KEY)).isNull();
    assertThat(events).containsExactly(EXPIRED);
    eventually(() -> assertThat(statistics().getExpirations()).isOne());
  }
}
