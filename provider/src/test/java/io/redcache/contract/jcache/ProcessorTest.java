package io.redcache.contract.jcache;

import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Call.elsewhere;
import static io.redcache.testing.Call.inParallel;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.OLD;
import static io.redcache.testing.Values.WRITTEN;
import static javax.cache.event.EventType.UPDATED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redcache.RefreshMode;
import io.redcache.testing.ContractFixture;
import io.redcache.testing.Operation;
import io.redcache.testing.Policy;
import io.redcache.testing.Read;
import io.redcache.testing.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import javax.cache.expiry.AccessedExpiryPolicy;
import javax.cache.processor.EntryProcessor;
import javax.cache.processor.EntryProcessorException;
import javax.cache.processor.MutableEntry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Entry processors are atomic, and only their net effect shows. */
class ProcessorTest extends ContractFixture {
  @ParameterizedTest
  @MethodSource("modes")
  void noIncrementIsLostInsideTheWindow(RefreshMode mode) {
    int each = scaled(mode == RED ? 2_000 : 500);
    open(fixedDeadline(mode));
    cache.put(KEY, "0");
    clock.moveTo(99);
    EntryProcessor<String, String, Void> increment =
        (entry, none) -> {
          entry.setValue(String.valueOf(Integer.parseInt(entry.getValue()) + 1));
          return null;
        };

    inParallel(4, thread -> IntStream.range(0, each).forEach(i -> cache.invoke(KEY, increment)));

    assertThat(stored()).isEqualTo(String.valueOf(4 * each));
    assertExpiresAt(100);
  }

  @Test
  void existsNeitherLoadsNorCountsAsAnAccess() {
    var idle = AccessedExpiryPolicy.factoryOf(Policy.seconds(100));
    openAged(config(RED).setExpiryPolicyFactory(idle), Read.READ_THROUGH, 50);

    assertThat(Operation.INVOKE_EXISTS.on(cache, KEY)).isEqualTo(true);
    assertThat(Operation.INVOKE_EXISTS.on(cache, "absent")).isEqualTo(false);

    assertThat(source.loads()).isZero();
    assertExpiresAt(100);
  }

  @Test
  void removeThenSetOnALiveEntryIsOneUpdate() {
    openAged(fixedDeadline(RED), 50);
    var events = recordEvents();

    process(
        entry -> {
          entry.remove();
          entry.setValue(WRITTEN);
        });

    assertThat(events).containsExactly(UPDATED);
    assertThat(stored()).isEqualTo(WRITTEN);
    assertExpiresAt(100);
  }

  @Test
  void setThenRemoveOnAnAbsentKeyIsNothing() {
    open(config(RED));
    var events = recordEvents();

    process(
        entry -> {
          entry.setValue(WRITTEN);
          entry.remove();
        });

    assertThat(events).isEmpty();
    assertThat(cache.estimatedSize()).isZero();
  }

  @Test
  void aProcessorRunsOnTheCallerSoItNeedNotBeSerializable() {
    open(config(RED));
    List<Thread> ranOn = new ArrayList<>();

    process(entry -> ranOn.add(Thread.currentThread()));

    assertThat(ranOn).containsExactly(Thread.currentThread());
  }

  @Test
  void aProcessorThatThrowsChangesNothingAndUnlocksTheKey() {
    openAged(config(RED), 1);

    assertThatThrownBy(
            () ->
                process(
                    entry -> {
                      entry.setValue(WRITTEN);
                      throw new Source.Outage();
                    }))
        .isInstanceOf(EntryProcessorException.class);

    assertThat(elsewhere(() -> cache.getAndRemove(KEY))).isEqualTo(OLD);
  }

  private void process(Consumer<MutableEntry<String, String>> steps) {
    cache.invoke(
        KEY,
        (entry, none) -> {
          steps.accept(entry);
          return null;
        });
  }
}
