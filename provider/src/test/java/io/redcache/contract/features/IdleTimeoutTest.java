package io.redcache.contract.features;

import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.NEW;
import static io.redcache.testing.Values.OLD;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.EntrySettings;
import io.redcache.Protection;
import io.redcache.RedCacheConfiguration;
import io.redcache.RefreshMode;
import io.redcache.testing.ContractFixture;
import io.redcache.testing.Operation;
import io.redcache.testing.Read;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An entry ends when it is not used, and a lifetime caps the time since its last write. */
class IdleTimeoutTest extends ContractFixture {

  @ParameterizedTest
  @MethodSource("modes")
  void anEntryInUseNeverMissesAndAnIdleOneEndsExactly(RefreshMode mode) {
    open(idle(mode).setProtection(Protection.FULL));
    cache.put(KEY, OLD);

    for (int i = 0; i < 5; i++) {
      clock.advance(9);
      assertThat(cache.get(KEY)).isEqualTo(OLD);
    }

    assertExpiresAt(55);
    assertThat(cache.get(KEY)).isNull();
  }

  @ParameterizedTest
  @MethodSource("reads")
  void everyReadExtendsAnEntryUpToItsLifetime(Read how) {
    openAged(idle(RED).setTimeToLive(ofSeconds(30)), how, 0);

    for (int second : new int[] {9, 18, 27, 29}) {
      clock.moveTo(second);
      assertThat(read()).isEqualTo(OLD);
    }

    assertExpiresAt(30);
    assertThat(read()).isEqualTo(NEW);
    assertExpiresAt(40);
  }

  @ParameterizedTest
  @MethodSource("updates")
  void everyWriteRestartsBothTimes(Operation update) {
    openAged(idle(RED).setTimeToLive(ofSeconds(15)), 8);

    update.on(cache, KEY);

    clock.moveTo(17);
    assertThat(cache.get(KEY)).isNotNull();
    assertExpiresAt(23);
  }

  @Test
  void aProcessorThatOnlyReadsIsAReadToo() {
    openAged(idle(RED).setTimeToLive(ofSeconds(15)), 8);

    assertThat(cache.<String>invoke(KEY, (entry, arguments) -> entry.getValue())).isEqualTo(OLD);

    assertExpiresAt(15);
  }

  @Test
  void aLifetimeShorterThanTheTimeoutEndsTheEntry() {
    openAged(idle(RED).setTimeToLive(ofSeconds(4)), 3);

    assertThat(cache.get(KEY)).isEqualTo(OLD);

    assertExpiresAt(4);
  }

  @ParameterizedTest
  @ValueSource(ints = {15, 25})
  void anEntrysOwnLifetimeCapsItInPlaceOfTheCaches(int own) {
    open(
        idle(RED)
            .setTimeToLive(ofSeconds(20))
            .setEntryPolicy(
                (key, value) -> EntrySettings.defaults().withTimeToLive(ofSeconds(own))));
    cache.put(KEY, OLD);
    cache.put("unread", OLD);

    for (int second = 7; second < own; second += 7) {
      clock.moveTo(second);
      assertThat(cache.get(KEY)).isEqualTo(OLD);
    }

    assertThat(cache.containsKey("unread")).isFalse();
    assertExpiresAt(own);
  }

  @Test
  void aLifetimeThatIsChangedLiveCapsLaterWrites() {
    open(idle(RED).setTimeToLive(ofSeconds(2)));

    cache.reconfigure(Map.of("ttl", "15s"));

    cache.put(KEY, OLD);
    clock.moveTo(9);
    assertThat(cache.get(KEY)).isEqualTo(OLD);
    assertExpiresAt(15);
  }

  private RedCacheConfiguration<String, String> idle(RefreshMode mode) {
    return config(mode).setExpiryPolicyFactory(null).setIdleTimeout(ofSeconds(10));
  }
}
