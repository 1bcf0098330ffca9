package io.redcache.local;

import static io.redcache.RefreshMode.RED;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redcache.testing.CacheFixture;
import io.redcache.testing.Call;
import io.redcache.testing.Gate;
import io.redcache.testing.Read;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Reads that found the cache open, and were then overtaken by {@code close}. */
class ClosingTest extends CacheFixture {
  private static final ThreadLocal<Gate> AT_THE_CLOCK = new ThreadLocal<>();

  @ParameterizedTest
  @EnumSource(names = "GET_.*", mode = EnumSource.Mode.MATCH_NONE)
  void nobodyWaitsForALeaseThatWasTakenAfterTheClose(Read how) {
    open(config(RED).setTimeSource(ClosingTest::heldClock), how);
    List<Gate> gates = List.of(new Gate(), new Gate());
    List<Call<String>> reads = gates.stream().map(this::startReadHeldAt).toList();

    cache.close();

    for (int i = 0; i < gates.size(); i++) {
      gates.get(i).open();
      assertThatThrownBy(reads.get(i)::result).hasMessageContaining("it is closed");
    }
  }

  private Call<String> startReadHeldAt(Gate gate) {
    Call<String> call =
        Call.start(
            () -> {
              AT_THE_CLOCK.set(gate);
              return read();
            });
    gate.awaitArrival();
    return call;
  }

  private static long heldClock() {
    Gate gate = AT_THE_CLOCK.get();
    if (gate != null) {
      gate.pass();
    }
    return 0;
  }
}
