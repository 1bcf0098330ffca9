package io.redcache.local;

import static io.redcache.RefreshMode.ADAPTIVE;
import static io.redcache.RefreshMode.OFF;
import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.NEW;
import static io.redcache.testing.Values.OLD;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.testing.CacheFixture;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The short path for a key that is put again and again must not show, whenever it begins. */
class RepeatedPutsTest extends CacheFixture {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void theLastLoadTimeStillSizesTheLease(int puts) {
    open(config(RED));
    put(puts);
    clock.moveTo(76);
    assertThat(cache.get(KEY)).isNull();
    clock.moveTo(80);
    cache.put(KEY, NEW);
    put(puts);

    clock.moveTo(80 + 76);
    assertThat(getElsewhere()).isNull();
    clock.moveTo(80 + 76 + 5.5);
    assertThat(getElsewhere()).as("within 1.5 loads").isEqualTo(OLD);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void aLifetimeThatJitterCutShortIsReclaimedAtItsEnd(int puts) {
    open(config(OFF).setLifetimeJitter(1));
    put(puts);
    draw = 0.9;
    put(1);

    clock.moveTo(11);
    cache.cleanUp();

    assertThat(cache.estimatedSize()).isZero();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void aPutOverALongerAbsenceIsReclaimedAtItsOwnEnd(int puts) {
    open(config(OFF).setNegativeTimeToLive(Duration.ofHours(1)));
    put(puts);
    clock.moveTo(100);
    assertThat(cache.get(KEY, key -> null)).isNull();
    cache.cleanUp();
    put(puts);

    clock.moveTo(201);
    cache.cleanUp();

    assertThat(cache.estimatedSize()).isZero();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void eachPutAndTheExpiryThatOneFindsAreCounted(int puts) {
    open(config(RED).setMaxStale(Duration.ofHours(1)));
    put(puts);

    clock.moveTo(101);
    put(1);

    assertThat(statistics().getPuts()).isEqualTo(puts + 1);
    assertThat(statistics().getExpirations()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void theLastLoadTimeStillSizesTheAdaptiveWindow(int puts) {
    open(config(ADAPTIVE));
    assertThat(cache.get(KEY)).isNull();
    clock.moveTo(1);
    cache.put(KEY, NEW);
    put(puts);

    clock.moveTo(1 + 79);
    assertThat(getElsewhere()).isEqualTo(OLD);
    clock.moveTo(1 + 81);
    assertThat(getElsewhere()).isNull();
  }

  private void put(int times) {
    for (int i = 0; i < times; i++) {
      cache.put(KEY, OLD);
    }
  }
}
