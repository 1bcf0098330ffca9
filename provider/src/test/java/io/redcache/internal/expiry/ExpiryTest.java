package io.redcache.internal.expiry;

import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.OLD;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.RedCacheConfiguration;
import io.redcache.testing.CacheFixture;
import io.redcache.testing.Policy;
import javax.cache.expiry.AccessedExpiryPolicy;
import javax.cache.expiry.CreatedExpiryPolicy;
import javax.cache.expiry.Duration;
import javax.cache.expiry.EternalExpiryPolicy;
import javax.cache.expiry.ExpiryPolicy;
import javax.cache.expiry.ModifiedExpiryPolicy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The short cuts that are taken with a policy's answers. */
class ExpiryTest extends CacheFixture {
  @ParameterizedTest
  @CsvSource({"0.000999, 100", "0.001, 100.001"})
  void aReadExtendsALifetimeOnlyByAMillisecondOrMore(double age, double deadline) {
    var idleTimeout = AccessedExpiryPolicy.factoryOf(Policy.seconds(100));
    openAged(config(RED).setExpiryPolicyFactory(idleTimeout), age);

    assertThat(cache.get(KEY)).isEqualTo(OLD);

    assertExpiresAt(deadline);
  }

  @ParameterizedTest
  @CsvSource({"0.099, 10000", "0.125, 10000.125"})
  void aReadExtendsALongIdleTimeoutOnlyByAHundredThousandthOrMore(double age, double deadline) {
    openAged(
        new RedCacheConfiguration<String, String>()
            .setIdleTimeout(java.time.Duration.ofSeconds(10_000))
            .setTimeSource(clock),
        age);

    assertThat(cache.get(KEY)).isEqualTo(OLD);

    assertExpiresAt(deadline);
  }

  @Test
  void aPutMayIgnoreTheOldEntryOnlyIfItsDeadlineCannotMatter() {
    assertThat(treatsWritesAlike(new ModifiedExpiryPolicy(Duration.ONE_MINUTE))).isTrue();
    assertThat(treatsWritesAlike(new EternalExpiryPolicy())).isTrue();
    assertThat(treatsWritesAlike(new ModifiedExpiryPolicy(Duration.ZERO))).isFalse();
    assertThat(treatsWritesAlike(new CreatedExpiryPolicy(Duration.ONE_MINUTE))).isFalse();
    assertThat(treatsWritesAlike(Policy.created(60))).isFalse();
  }

  @Test
  void theLogSaysWhatAFailingPolicyMeantForTheEntry() {
    Policy policy = Policy.created(100).onCreation(Policy::broken);
    openAged(config(RED).setExpiryPolicyFactory(policy.factory()), 0);

    assertLogged();
    assertThat(logs.messages()).anyMatch(line -> line.contains("lives for one minute"));
  }

  private static boolean treatsWritesAlike(ExpiryPolicy policy) {
    var answers = Expiry.answers(new RedCacheConfiguration<>(), policy);
    return answers != null && answers.treatWritesAlike();
  }
}
