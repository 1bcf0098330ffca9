package io.redcache.contract.protection;

import static io.redcache.RefreshMode.BUSY_LOCK;
import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Call.elsewhere;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.NEW;
import static io.redcache.testing.Values.OLD;
import static java.time.Duration.ofSeconds;
import static javax.cache.event.EventType.EXPIRED;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.testing.Call;
import io.redcache.testing.Read;
import io.redcache.testing.Writer;
import java.util.List;
import javax.cache.event.EventType;
import javax.cache.expiry.EternalExpiryPolicy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Removal without the stampede. */
class ExpireTest extends ProtectedFixture {
  @ParameterizedTest
  @MethodSource("reads")
  void oneCallerRefreshesWhileTheOthersGetTheOldValue(Read how) {
    openAged(config(RED).setMaxStale(ofSeconds(10)), how, 5);

    cache.expire(KEY);

    assertThat(cache.containsKey(KEY)).isFalse();
    Call<String> refresher = startHeldRead();
    assertThat(elsewhere(() -> read())).isEqualTo(OLD);
    assertThat(finish(refresher)).isEqualTo(NEW);
    assertExpiresAt(105);
  }

  @Test
  void theStaleBoundCountsFromThenAndASecondCallDoesNotProlongIt() {
    openAged(config(RED).setMaxStale(ofSeconds(10)), Read.LOADER, 5);
    source.fails();
    cache.expire(KEY);
    clock.moveTo(10);
    cache.expire(KEY);

    clock.moveToJustBefore(15);
    assertThat(read()).isEqualTo(OLD);
    clock.moveTo(15);
    assertReadFails();
  }

  @Test
  void withNoStaleBoundListenersHearOfAnExpiryAndTheWriterOfNothing() {
    Writer writer = new Writer();
    openAged(writer.behind(config(RED)), 5);
    List<EventType> events = recordEvents();

    cache.expire(KEY);
    cache.expire("absent");

    assertThat(cache.get(KEY)).isNull();
    assertThat(events).containsExactly(EXPIRED);
    assertThat(writer.calls()).isOne();
    assertThat(statistics().getExpirations()).isOne();
  }

  @Test
  void itEndsAnEternalEntry() {
    openAged(config(RED).setExpiryPolicyFactory(EternalExpiryPolicy.factoryOf()), 5);

    cache.expire(KEY);

    assertThat(cache.get(KEY)).isNull();
  }

  @ParameterizedTest
  @MethodSource("reads")
  void itBeatsALoadInFlight(Read how) {
    openDue(full(BUSY_LOCK), how);
    Call<String> slow = startHeldRead();

    cache.expire(KEY);
    finish(slow);

    assertThat(stored()).isNull();
  }
}
