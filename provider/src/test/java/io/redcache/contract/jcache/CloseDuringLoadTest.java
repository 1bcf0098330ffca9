package io.redcache.contract.jcache;

import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Values.KEY;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redcache.testing.Call;
import io.redcache.testing.ContractFixture;
import io.redcache.testing.Gate;
import io.redcache.testing.Read;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import javax.cache.CacheException;
import javax.cache.integration.CacheLoaderException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Closing leaves no caller waiting for something that will not come. */
class CloseDuringLoadTest extends ContractFixture {
  @Test
  void aHardTimeoutOutlivesItsManager() {
    open(config(RED).setHardTimeout(ofSeconds(1)));
    var hung = cache.getAsync(KEY, key -> new CompletableFuture<>());

    caches.manager().close();

    assertThatThrownBy(() -> Call.resultOf(hung))
        .isInstanceOf(CacheLoaderException.class)
        .hasMessageContaining("hardTimeout");
  }

  @ParameterizedTest
  @MethodSource("loadingReads")
  void readsThatBeganJustBeforeTheCloseAllEnd(Read how) {
    ThreadLocal<Runnable> atTheClock = ThreadLocal.withInitial(() -> () -> {});
    open(
        config(RED)
            .setStatisticsEnabled(false)
            .setTimeSource(
                () -> {
                  atTheClock.get().run();
                  return clock.nanoTime();
                }),
        how);
    List<Gate> gates = List.of(new Gate(), new Gate());
    List<Call<String>> reads = new ArrayList<>();
    for (Gate gate : gates) {
      reads.add(
          Call.start(
              () -> {
                atTheClock.set(gate::pass);
                return read();
              }));
      gate.awaitArrival();
    }

    cache.close();

    for (int i = 0; i < gates.size(); i++) {
      gates.get(i).open();
      assertThatThrownBy(reads.get(i)::result)
          .isInstanceOfAny(IllegalStateException.class, CacheException.class);
    }
    assertThat(source.loads()).isZero();
  }
}
