package io.redcache.contract.jcache;

import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Call.elsewhere;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.NEW;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.redcache.RefreshMode;
import io.redcache.testing.Call;
import io.redcache.testing.ContractFixture;
import io.redcache.testing.Gate;
import io.redcache.testing.Listener;
import io.redcache.testing.ManualExecutor;
import io.redcache.testing.Read;
import io.redcache.testing.Source;
import io.redcache.testing.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import javax.cache.CacheException;
import javax.cache.integration.CacheLoaderException;
import javax.cache.integration.CompletionListener;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Loaders that nest, hang, fail badly or work in bulk. */
class LoadingTest extends ContractFixture {
  @ParameterizedTest
  @EnumSource(names = {"READ_THROUGH", "READ_THROUGH_ALL", "LOADER", "BULK_LOADER"})
  void aLoaderMayReadOtherKeysThatLoadInTheirTurn(Read how) {
    open(config(RED), how);
    source.answersWith(key -> key.equals("0") ? "" : read("" + (Integer.parseInt(key) - 1)) + "x");

    assertThat(read("100")).hasSize(100);
    assertThat(source.loads()).isEqualTo(101);
  }

  @ParameterizedTest
  @EnumSource(names = {"READ_THROUGH", "READ_THROUGH_ALL", "LOADER", "BULK_LOADER"})
  void aCycleFailsWithAClearMessageAndLeavesNothingBehind(Read how) {
    open(config(RED), how);
    source.answersWith(key -> read(key.equals("a") ? "b" : "a"));

    assertIsACycle(catchThrowable(() -> read("a")));

    source.answers(NEW);
    assertThat(List.of(read("a"), read("b"))).containsOnly(NEW);
  }

  @ParameterizedTest
  @EnumSource(names = {"READ_THROUGH", "READ_THROUGH_ALL", "LOADER", "BULK_LOADER"})
  void endlessRecursionIsRefusedBeforeTheStackOverflowsAndLeavesNoKeyHeld(Read how) {
    open(config(RED), how);
    source.answersWith(key -> read(String.valueOf(Integer.parseInt(key) + 1)));

    assertThat(catchThrowable(() -> read("1")))
        .isInstanceOf(CacheLoaderException.class)
        .hasStackTraceContaining("nested more than 128 deep");

    source.answersWith(key -> key.equals("129") ? NEW : read("" + (Integer.parseInt(key) + 1)));
    assertThat(elsewhere(() -> read("2"))).isEqualTo(NEW);
  }

  @Test
  void aCycleBetweenTwoThreadsFailsToo() {
    open(config(RED), Read.LOADER);
    source.answersWith(key -> read(key.equals("a") ? "b" : "a"));
    Call<String> first = startHeldRead("a");
    Call<String> second = startHeldRead("b");

    assertIsACycle(catchThrowable(() -> finish(first)));
    assertIsACycle(catchThrowable(second::result));
  }

  @Test
  void aCycleThroughTheRefreshExecutorFailsToo() {
    open(config(RED).setHardTimeout(ofHours(1)), Read.LOADER);
    source.answersWith(key -> read(key.equals("a") ? "b" : "a"));

    assertIsACycle(catchThrowable(() -> elsewhere(() -> read("a"))));
  }

  @Test
  void aProcessorThatReadsThroughDoesNotDeadlockWithALoadInFlight() {
    open(config(RED), Read.READ_THROUGH);
    Call<String> loader = startHeldRead();
    Gate inside = new Gate();
    Call<String> processor =
        Call.start(
            () ->
                cache.invoke(
                    KEY,
                    (entry, none) -> {
                      inside.pass();
                      return entry.getValue();
                    }));
    inside.awaitArrival();

    source.release();
    inside.open();

    assertThat(processor.result()).isEqualTo(NEW);
    assertThat(loader.result()).isEqualTo(NEW);
  }

  @ParameterizedTest
  @MethodSource("loadingReads")
  void aHungLoadDoesNotHoldUpAKeyWithTheSameHash(Read how) {
    open(config(RED), how);
    Call<String> hung = startHeldRead("Aa");

    assertThat(elsewhere(() -> read("BB"))).isEqualTo(NEW);
    assertThat(elsewhere(() -> cache.remove("BB"))).isTrue();
    assertThat(hung.isDone()).isFalse();
  }

  @ParameterizedTest
  @MethodSource("modes")
  void coldKeysAreLoadedInOneCall(RefreshMode mode) {
    open(config(mode), Read.READ_THROUGH_ALL);
    source.answersWith(key -> key.equals("c") ? null : NEW);

    assertThat(cache.getAll(Set.of("a", "b", "c"))).isEqualTo(Map.of("a", NEW, "b", NEW));

    assertThat(source.bulkCalls()).containsExactly(Set.of("a", "b", "c"));
    assertThat(statistics().getLoads()).isEqualTo(3);
    assertThat(statistics().getMisses()).isEqualTo(3);
  }

  @ParameterizedTest
  @MethodSource("loadingReads")
  void aLoadedValueDoesNotGoToTheWriter(Read how) {
    Writer writer = new Writer();
    open(writer.behind(config(RED)), how);

    assertThat(read()).isEqualTo(NEW);

    assertThat(writer.calls()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"false, false", "true, false", "false, true", "true, true"})
  void loadAllCallsBackOnceAfterTheSynchronousListeners(boolean replace, boolean fails) {
    var executor = new ManualExecutor();
    open(config(RED).setRefreshExecutor(executor));
    List<String> heard = new ArrayList<>();
    cache.registerCacheEntryListener(
        new Listener<String, String>(event -> heard.add("event")).synchronous());
    if (fails) {
      source.fails();
    }

    cache.loadAll(Set.of("a", "b"), replace, new Callback(heard));
    executor.runAll();

    assertThat(heard)
        .isEqualTo(fails ? List.of("CacheLoaderException") : List.of("event", "event", "done"));
  }

  @Test
  void aCallbackThatThrowsIsNotCalledAgain() {
    var executor = new ManualExecutor();
    open(config(RED).setRefreshExecutor(executor));
    AtomicInteger calls = new AtomicInteger();
    cache.loadAll(
        Set.of(KEY),
        false,
        new CompletionListener() {
          @Override
          public void onCompletion() {
            calls.incrementAndGet();
            throw new Source.Outage();
          }

          @Override
          public void onException(Exception e) {
            calls.incrementAndGet();
          }
        });

    Throwable unused = catchThrowable(executor::runAll); // The executor may be told.

    assertThat(calls).hasValue(1);
  }

  @ParameterizedTest
  @EnumSource(names = {"READ_THROUGH", "READ_THROUGH_ALL", "LOADER", "BULK_LOADER"})
  void anInterruptedWaiterKeepsItsFlagAndHarmsNobody(Read how) {
    open(config(RED), how);
    Call<String> loader = startHeldRead();
    Call<String> waiter = Call.start(this::read).awaitBlocked();
    Call<Boolean> interrupted =
        Call.start(
                () -> {
                  assertThatThrownBy(this::read).isInstanceOf(CacheException.class);
                  return Thread.interrupted();
                })
            .awaitBlocked();

    interrupted.interrupt();

    assertThat(interrupted.result()).isTrue();
    assertThat(finish(loader)).isEqualTo(NEW);
    assertThat(waiter.result()).isEqualTo(NEW);
  }

  @ParameterizedTest
  @MethodSource("loadingReads")
  void anErrorInTheLoaderLeavesNobodyHanging(Read how) {
    open(config(RED), how);
    source.answersWith(
        key -> {
          throw new NoClassDefFoundError("a driver");
        });
    Call<String> loader = startHeldRead();
    Call<String> waiter = Call.start(this::read).awaitBlocked();

    assertThatThrownBy(() -> finish(loader)).hasStackTraceContaining("a driver");
    assertThatThrownBy(waiter::result).hasStackTraceContaining("a driver");
    source.answers(NEW);
    assertThat(read()).isEqualTo(NEW);
  }

  @ParameterizedTest
  @MethodSource("loadingReads")
  void closingTheCacheReleasesWaiters(Read how) {
    open(config(RED), how);
    Call<String> loader = startHeldRead();
    Call<String> waiter = Call.start(this::read).awaitBlocked();

    cache.close();
    source.release();

    for (Call<String> call : List.of(loader, waiter)) {
      try {
        assertThat(call.result()).isEqualTo(NEW);
      } catch (IllegalStateException closed) {
        assertThat(closed).hasMessageContaining("closed");
      }
    }
  }

  private void assertIsACycle(Throwable failure) {
    assertThat(failure).isInstanceOf(CacheLoaderException.class);
    assertThat(failure.toString()).contains(cache.getName()).containsIgnoringCase("cycle");
  }

  private record Callback(List<String> heard) implements CompletionListener {
    @Override
    public void onCompletion() {
      heard.add("done");
    }

    @Override
    public void onException(Exception e) {
      heard.add(e.getClass().getSimpleName());
    }
  }
}
