package io.redcache.contract.features;

import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.OLD;
import static io.redcache.testing.Values.WRITTEN;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.EntrySettings;
import io.redcache.testing.ContractFixture;
import io.redcache.testing.Operation;
import io.redcache.testing.Policy;
import io.redcache.testing.Read;
import javax.cache.expiry.CreatedExpiryPolicy;
import javax.cache.expiry.EternalExpiryPolicy;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A value's lifetime comes from its own write, and a policy with no answer is a failing one. */
class LifetimeSourcesTest extends ContractFixture {
  @ParameterizedTest
  @MethodSource("updates")
  void inAnEternalCacheAValueWithNoLifetimeDoesNotInheritOne(Operation update) {
    open(
        config(RED)
            .setExpiryPolicyFactory(EternalExpiryPolicy.factoryOf())
            .setEntryPolicy(
                (key, value) ->
                    value.equals(OLD)
                        ? EntrySettings.defaults().withTimeToLive(ofSeconds(5))
                        : EntrySettings.defaults()));
    cache.put(KEY, OLD);

    update.on(cache, KEY);
    clock.advance(1_000_000);

    assertThat(cache.get(KEY)).isEqualTo(WRITTEN);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void noAnswerForACreationIsLoggedAndMeansOneMinute(boolean builtIn) {
    open(
        config(RED)
            .setExpiryPolicyFactory(
                builtIn
                    ? CreatedExpiryPolicy.factoryOf(null)
                    : Policy.created(1).onCreation(() -> null).factory()));

    cache.put(KEY, OLD);

    assertLogged();
    assertExpiresAt(60);
  }

  @ParameterizedTest
  @MethodSource("loadingReads")
  void aSoftTimeoutIsNoStaleOnErrorServeWhileNoLoadHasFailed(Read how) {
    openAged(config(RED).setStaleOnError(ofSeconds(60)).setSoftTimeout(ofMillis(1)), how, 110);
    source.holdNextLoad();

    assertThat(read()).isEqualTo(OLD);

    assertThat(statistics().getStaleServes()).isOne();
    assertThat(statistics().getStaleOnErrorServes()).isZero();
  }
}
