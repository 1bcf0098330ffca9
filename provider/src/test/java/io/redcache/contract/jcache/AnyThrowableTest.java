package io.redcache.contract.jcache;

import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Call.elsewhere;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.NEW;
import static io.redcache.testing.Values.OLD;
import static io.redcache.testing.Values.WRITTEN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redcache.RedCacheConfiguration;
import io.redcache.testing.Call;
import io.redcache.testing.ContractFixture;
import io.redcache.testing.Listener;
import io.redcache.testing.Operation;
import io.redcache.testing.Policy;
import io.redcache.testing.Read;
import io.redcache.testing.Writer;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.cache.CacheException;
import javax.cache.event.CacheEntryListenerException;
import javax.cache.event.EventType;
import javax.cache.integration.CacheLoaderException;
import javax.cache.integration.CacheWriterException;
import javax.cache.integration.CompletionListenerFuture;
import javax.cache.processor.EntryProcessorException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** User code may throw an error or, if it is written in Kotlin or Scala, a checked exception. */
class AnyThrowableTest extends ContractFixture {
  private static final Map<String, String> BOTH = Map.of("a", WRITTEN, "b", WRITTEN);

  private final Writer writer = new Writer();

  static List<Throwable> throwables() {
    return List.of(new IOException("a disk"), new NoClassDefFoundError("a driver"));
  }

  @ParameterizedTest
  @MethodSource("throwables")
  void fromAListenerItStopsNeitherOtherListenersNorOtherKeysOfAWrite(Throwable thrown) {
    open(writer.behind(config(RED)));
    cache.registerCacheEntryListener(throwing(thrown).synchronous());
    List<EventType> events = recordEvents();

    assertThatThrownBy(() -> cache.putAll(BOTH))
        .isInstanceOf(CacheEntryListenerException.class)
        .hasCause(thrown);

    assertThat(Operation.contents(cache)).isEqualTo(BOTH).isEqualTo(writer.records());
    assertThat(events).hasSize(2);
  }

  @ParameterizedTest
  @MethodSource("throwables")
  void fromAListenerItLeavesNoKeyOfABulkLoadHanging(Throwable thrown) {
    open(config(RED), Read.READ_THROUGH);
    cache.registerCacheEntryListener(throwing(thrown).synchronous());

    assertThatThrownBy(() -> elsewhere(() -> cache.getAll(BOTH.keySet())))
        .isInstanceOf(CacheEntryListenerException.class);

    assertThat(Operation.contents(cache)).hasSize(2);
  }

  @ParameterizedTest
  @MethodSource("throwables")
  void fromAListenerThatNoCallerAwaitsItIsLogged(Throwable thrown) {
    open(config(RED));
    cache.registerCacheEntryListener(throwing(thrown).asynchronous());

    cache.put(KEY, OLD);

    assertLogged();
  }

  @ParameterizedTest
  @MethodSource("throwables")
  void fromACompletionListenerItIsLogged(Throwable thrown) {
    open(config(RED));

    cache.loadAll(
        Set.of(KEY),
        false,
        new CompletionListenerFuture() {
          @Override
          public void onCompletion() {
            raise(thrown);
          }
        });

    assertLogged();
  }

  @ParameterizedTest
  @MethodSource("throwables")
  void fromAPolicyOrAFilterItDoesNotUndoWhatTheWriterWrote(Throwable thrown) {
    open(
        writer
            .behind(config(RED))
            .setExpiryPolicyFactory(Policy.created(100).onCreation(() -> raise(thrown)).factory())
            .setEntryPolicy((key, value) -> raise(thrown)));
    cache.registerCacheEntryListener(
        throwing(thrown).synchronous().setCacheEntryEventFilterFactory(() -> e -> raise(thrown)));

    cache.putAll(BOTH);

    assertThat(Operation.contents(cache)).isEqualTo(BOTH).isEqualTo(writer.records());
    assertLogged();
  }

  @ParameterizedTest
  @MethodSource("throwables")
  void fromAWriterItKeepsWhatWasWrittenBeforeIt(Throwable thrown) {
    open(writer.behind(config(RED)));
    writer.afterEachChange(() -> raiseIf(writer.calls() > 1, thrown));

    assertThatThrownBy(() -> cache.putAll(BOTH))
        .isInstanceOf(CacheWriterException.class)
        .hasCause(thrown);
    assertThatThrownBy(() -> cache.put(KEY, WRITTEN))
        .isInstanceOf(CacheWriterException.class)
        .hasCause(thrown);

    assertThat(Operation.contents(cache)).hasSize(1);
  }

  @ParameterizedTest
  @MethodSource("throwables")
  void fromTheExecutorItLeavesTheKeyFreeToLoad(Throwable thrown) {
    open(config(RED).setRefreshExecutor(task -> raise(thrown)), Read.READ_THROUGH);

    assertThatThrownBy(() -> Call.resultOf(cache.getAsync(KEY)))
        .isInstanceOf(CacheLoaderException.class);
    var done = new CompletionListenerFuture();
    cache.loadAll(Set.of(KEY), false, done);

    assertThat(done.isDone()).isTrue();
    assertThat(getElsewhere()).isEqualTo(NEW);
  }

  @ParameterizedTest
  @MethodSource("throwables")
  void fromAProcessorsLoadItCountsAsAFailedLoad(Throwable thrown) {
    open(config(RED), Read.READ_THROUGH);
    source.answersWith(key -> raise(thrown));

    assertThatThrownBy(() -> cache.invoke(KEY, (entry, arguments) -> entry.getValue()))
        .isInstanceOf(EntryProcessorException.class)
        .hasCauseInstanceOf(CacheLoaderException.class);

    assertThat(statistics().getFailedLoads()).isOne();
  }

  @Test
  void anInterruptedExceptionThatIsWrappedLeavesTheThreadInterrupted() {
    var interrupt = new InterruptedException();
    open(writer.behind(config(RED)), Read.READ_THROUGH);
    source.answersWith(key -> raise(interrupt));
    cache.registerCacheEntryListener(throwing(interrupt).synchronous());

    assertFailsInterrupted(() -> cache.get(KEY));
    assertFailsInterrupted(() -> cache.invoke(KEY, (entry, arguments) -> entry.getValue()));
    assertFailsInterrupted(() -> cache.invoke(KEY, (entry, arguments) -> raise(interrupt)));
    assertFailsInterrupted(() -> cache.put(KEY, WRITTEN));
    writer.afterEachChange(() -> raise(interrupt));
    assertFailsInterrupted(() -> cache.remove(KEY));
  }

  @Test
  void anInterruptedExceptionFromAPolicyLeavesTheThreadInterrupted() {
    var interrupt = new InterruptedException();
    var expiry = Policy.created(100).onCreation(() -> raise(interrupt));

    assertPutLeavesInterrupted(config(RED).setExpiryPolicyFactory(expiry.factory()));
    assertPutLeavesInterrupted(config(RED).setEntryPolicy((key, value) -> raise(interrupt)));
  }

  @Test
  void anAsynchronousLoaderThatReturnsNoFutureIsToldWhatToReturn() {
    open(config(RED));

    assertThatThrownBy(() -> Call.resultOf(cache.getAsync(KEY, key -> null)))
        .isInstanceOf(CacheLoaderException.class)
        .hasMessageContaining("completedFuture(null)");
  }

  private void assertPutLeavesInterrupted(RedCacheConfiguration<String, String> configuration) {
    open(configuration);
    boolean interrupted =
        elsewhere(
            () -> {
              cache.put(KEY, NEW);
              return Thread.interrupted();
            });
    assertThat(interrupted).isTrue();
    assertThat(stored()).isEqualTo(NEW);
  }

  private static void assertFailsInterrupted(Runnable call) {
    boolean interrupted =
        elsewhere(
            () -> {
              assertThatThrownBy(call::run).isInstanceOf(CacheException.class);
              return Thread.interrupted();
            });
    assertThat(interrupted).isTrue();
  }

  private static Listener<String, String> throwing(Throwable thrown) {
    return new Listener<>(event -> raise(thrown));
  }

  private static void raiseIf(boolean condition, Throwable thrown) {
    if (condition) {
      raise(thrown);
    }
  }

  /** Throws without declaring it, and stands for a result of any type. */
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  private static <R, T extends Throwable> R raise(Throwable thrown) throws T {
    throw (T) thrown;
  }
}
