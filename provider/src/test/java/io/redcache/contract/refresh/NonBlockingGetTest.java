package io.redcache.contract.refresh;

import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Call.elsewhere;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.NEW;
import static io.redcache.testing.Values.OLD;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.RefreshMode;
import io.redcache.testing.Call;
import io.redcache.testing.ContractFixture;
import io.redcache.testing.Gate;
import io.redcache.testing.Policy;
import io.redcache.testing.Read;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.cache.expiry.AccessedExpiryPolicy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A plain {@code get} waits neither for a key's lock nor for its load. */
class NonBlockingGetTest extends ContractFixture {
  static Stream<Arguments> modesAndAges() {
    return cross(modes(), List.of(10, 80, 110, 300));
  }

  @ParameterizedTest
  @MethodSource("modesAndAges")
  void itReturnsWhileAProcessorHoldsTheKey(RefreshMode mode, int age) {
    openAged(config(mode), 1);
    recordEvents();
    Call<String> processor = startHeldProcessor();
    clock.moveTo(age);

    assertThat(getElsewhere()).isIn(OLD, null);
    assertThat(elsewhere(() -> cache.getAll(Set.of(KEY))).values()).isSubsetOf(OLD);

    assertThat(processor.isDone()).isFalse();
  }

  @Test
  void itReturnsUnderAnIdleTimeoutToo() {
    var idle = AccessedExpiryPolicy.factoryOf(Policy.seconds(100));
    openAged(config(RED).setExpiryPolicyFactory(idle), 50);
    Call<String> processor = startHeldProcessor();

    assertThat(getElsewhere()).isEqualTo(OLD);

    finish(processor);
    clock.moveTo(149);
    assertThat(cache.containsKey(KEY)).as("the read extended the lifetime").isTrue();
  }

  @ParameterizedTest
  @MethodSource("modes")
  void itMissesAtOnceWhileAColdKeyLoads(RefreshMode mode) {
    open(config(mode), Read.LOADER);
    Call<String> loader = startHeldRead();

    assertThat(getElsewhere()).isNull();

    assertThat(finish(loader)).isEqualTo(NEW);
    assertThat(stored()).isEqualTo(NEW);
  }

  private Call<String> startHeldProcessor() {
    Gate gate = source.holdNextLoad();
    Call<String> call = Call.start(() -> cache.invoke(KEY, (entry, none) -> source.load(KEY)));
    gate.awaitArrival();
    return call;
  }
}
