package io.redcache.contract.refresh;

import static io.redcache.RefreshMode.BUSY_LOCK;
import static io.redcache.RefreshMode.OFF;
import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.OLD;
import static io.redcache.testing.Values.WRITTEN;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Named.named;

import io.redcache.RedCacheConfiguration;
import io.redcache.RefreshMode;
import io.redcache.testing.ContractFixture;
import io.redcache.testing.Operation;
import io.redcache.testing.Policy;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import javax.cache.configuration.Factory;
import javax.cache.expiry.AccessedExpiryPolicy;
import javax.cache.expiry.EternalExpiryPolicy;
import javax.cache.expiry.ExpiryPolicy;
import javax.cache.expiry.TouchedExpiryPolicy;
import javax.cache.integration.CacheLoaderException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Entries that are never early and never stale, whatever the mode. */
class ExemptEntriesTest extends ContractFixture {
  static Stream<Arguments> modesAndIdleTimeouts() {
    var idle = Policy.seconds(100);
    return cross(
        modes(),
        List.of(
            named("accessed", AccessedExpiryPolicy.factoryOf(idle)),
            named("touched", TouchedExpiryPolicy.factoryOf(idle)),
            named("custom", Policy.created(100).onAccess(() -> idle).factory())));
  }

  @ParameterizedTest
  @MethodSource("modes")
  void anEternalEntryAlwaysHits(RefreshMode mode) {
    openAged(config(mode).setExpiryPolicyFactory(EternalExpiryPolicy.factoryOf()), 9e9);

    assertThat(cache.get(KEY)).isEqualTo(OLD);
  }

  @ParameterizedTest
  @MethodSource("modesAndIdleTimeouts")
  void anIdleTimeoutNeverMissesEarly(RefreshMode mode, Factory<ExpiryPolicy> policy) {
    openAged(config(mode).setExpiryPolicyFactory(policy), 99);

    assertThat(cache.get(KEY)).isEqualTo(OLD);
    clock.moveTo(198);
    assertThat(cache.getAll(Set.of(KEY))).containsEntry(KEY, OLD);
    assertExpiresAt(298);
  }

  @ParameterizedTest
  @MethodSource("modesAndIdleTimeouts")
  void anIdleTimeoutIsNeverStale(RefreshMode mode, Factory<ExpiryPolicy> policy) {
    openAged(withStaleValues(mode).setExpiryPolicyFactory(policy), 10);
    assertThat(cache.get(KEY)).isEqualTo(OLD);

    clock.moveTo(111);

    assertNothingIsServed();
  }

  /** Such as a login that was created and never used. */
  @ParameterizedTest
  @MethodSource("modesAndIdleTimeouts")
  void anIdleTimeoutThatWasNeverReadIsNeverStale(RefreshMode mode, Factory<ExpiryPolicy> policy) {
    openAged(withStaleValues(mode).setExpiryPolicyFactory(policy), 101);

    assertNothingIsServed();
  }

  @ParameterizedTest
  @MethodSource("electingModes")
  void aCustomPolicyThatIgnoresReadsIsProtected(RefreshMode mode) {
    openAged(config(mode).setExpiryPolicyFactory(Policy.created(100).factory()), 10);
    assertThat(cache.get(KEY)).isEqualTo(OLD);

    clock.moveTo(mode == BUSY_LOCK ? 110 : 80);

    assertThat(getElsewhere()).isNull();
    assertThat(getElsewhere()).isEqualTo(OLD);
  }

  @Test
  void aCustomPolicyIsAskedOnceForEachReadAndNeverProbed() {
    AtomicInteger asked = new AtomicInteger();
    var policy = Policy.created(100).onAccess(() -> Policy.seconds(100L * asked.incrementAndGet()));
    openDue(config(RED).setExpiryPolicyFactory(policy.factory()));
    assertThat(asked).hasValue(0);

    assertThat(cache.get(KEY)).isEqualTo(OLD);

    assertThat(asked).hasValue(1);
  }

  @ParameterizedTest
  @MethodSource("modes")
  void aZeroLifetimeOnUpdateLeavesNoStaleCopy(RefreshMode mode) {
    var policy = Policy.created(100).onUpdate(() -> Policy.seconds(0));
    openAged(withStaleValues(mode).setExpiryPolicyFactory(policy.factory()), 1);
    assertThat(cache.get(KEY)).isEqualTo(OLD);

    cache.put(KEY, WRITTEN);

    assertNothingIsServed();
  }

  @ParameterizedTest
  @MethodSource("modes")
  void aZeroLifetimeOnAccessServesOnce(RefreshMode mode) {
    var policy = Policy.created(100).onAccess(() -> Policy.seconds(0));
    openAged(withStaleValues(mode).setExpiryPolicyFactory(policy.factory()), 90);

    assertThat(cache.get(KEY)).isEqualTo(OLD);

    assertNothingIsServed();
  }

  @ParameterizedTest
  @MethodSource("removals")
  void aRemovedEntryIsNeverServed(Operation removal) {
    openDue(withStaleValues(RED));
    assertThat(getElsewhere()).isNull();

    removal.on(cache, KEY);

    assertNothingIsServed();
  }

  private RedCacheConfiguration<String, String> withStaleValues(RefreshMode mode) {
    return mode == OFF
        ? config(mode)
        : config(mode).setMaxStale(ofSeconds(100)).setStaleOnError(ofSeconds(200));
  }

  /** The second reader is the one that would get a stale value, and so would a failed load. */
  private void assertNothingIsServed() {
    assertThat(getElsewhere()).isNull();
    assertThat(getElsewhere()).isNull();
    source.fails();
    assertThatThrownBy(() -> cache.get(KEY, source::load)).isInstanceOf(CacheLoaderException.class);
  }
}
