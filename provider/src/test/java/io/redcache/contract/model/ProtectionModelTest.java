package io.redcache.contract.model;

import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Values.KEY;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.EntrySettings;
import io.redcache.Protection;
import io.redcache.testing.Call;
import io.redcache.testing.ContractFixture;
import io.redcache.testing.Source;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * In random histories under full protection, the cache holds what {@link ProtectedKeyModel} does.
 */
class ProtectionModelTest extends ContractFixture {
  private static final int STEPS = 80;
  private static final EntrySettings TAGGED = EntrySettings.defaults().withTags("tag");

  private final List<ExecutorService> callers =
      Stream.generate(Executors::newSingleThreadExecutor).limit(3).toList();
  private final ProtectedKeyModel model = new ProtectedKeyModel();

  static LongStream seeds() {
    return LongStream.range(0, scaled(200)).map(i -> i + 1_000 * Long.getLong("seed", 0));
  }

  @AfterEach
  void stopTheCallers() {
    callers.forEach(ExecutorService::shutdown);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyHistoryFollowsTheModel(long seed) {
    open(
        config(RED)
            .setTimeToLive(ofHours(1))
            .setProtection(Protection.FULL)
            .setColdKeyWait(ZERO)
            .setLeaseTimeout(ofMillis(ProtectedKeyModel.LEASE)));
    Random random = new Random(seed);
    for (int step = 0; step < STEPS; step++) {
      // A whole history is shorter than the minute for which a miss is remembered.
      model.now += random.nextBoolean() ? 1 : 700;
      clock.moveTo(model.now / 1e3);
      int caller = random.nextInt(callers.size());
      String value = "value " + step;
      Call.resultOf(callers.get(caller).submit(() -> take(caller, value, random)));

      assertThat(stored()).as("the value after step %d", step).isEqualTo(model.value());
      assertThat(statistics().getDroppedPuts()).isEqualTo(model.droppedPuts);
      assertThat(statistics().getExpiredLeases()).isEqualTo(model.expiredLeases);
    }
  }

  private void take(int caller, String value, Random random) {
    boolean either = random.nextBoolean();
    switch (random.nextInt(12)) {
      case 0, 1, 2, 3, 4 ->
          assertThat(either ? cache.get(KEY) : cache.getAll(Set.of(KEY)).get(KEY))
              .isEqualTo(model.get(caller));
      case 5 -> {
        if (either) {
          cache.put(KEY, value);
        } else {
          cache.putAll(Map.of(KEY, value));
        }
        model.put(caller, value, false, stored());
      }
      case 6 -> {
        cache.put(KEY, value, TAGGED);
        model.put(caller, value, true, stored());
      }
      case 7 -> {
        if (either) {
          cache.release(KEY, new Source.Outage());
        } else {
          cache.release(KEY);
        }
        model.release(caller, either);
      }
      case 8, 9 -> {
        if (either) {
          cache.remove(KEY);
        } else {
          cache.expire(KEY);
        }
        model.remove();
      }
      case 10 -> {
        cache.removeTagged("tag");
        model.removeTagged();
      }
      default -> cache.cleanUp();
    }
  }
}
