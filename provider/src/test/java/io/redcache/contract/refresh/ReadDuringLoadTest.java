package io.redcache.contract.refresh;

import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Await.eventually;
import static io.redcache.testing.Call.elsewhere;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.NEW;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.internal.context.LoadObserver;
import io.redcache.internal.jcache.FrameworkCache;
import io.redcache.testing.Call;
import io.redcache.testing.ContractFixture;
import io.redcache.testing.Gate;
import io.redcache.testing.Listener;
import io.redcache.testing.ManualExecutor;
import io.redcache.testing.Operation;
import io.redcache.testing.Read;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.cache.integration.CompletionListenerFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Code that the cache calls may read a key whose load cannot end until that code returns. */
class ReadDuringLoadTest extends ContractFixture {
  private static final String OTHER = "other-key";
  private static final String LAST = "last-key";

  @Test
  void aListenerMayReadAKeyThatTheSameBulkLoadHasYetToStore() {
    open(config(RED), Read.LOADER);
    var heard = new CompletableFuture<String>();
    onEvent(KEY, () -> heard.complete(cache.get(OTHER, source::load)));

    assertThat(elsewhere(() -> loadTogether(KEY, OTHER))).hasSize(2);

    assertThat(heard).isCompletedWithValue(NEW);
    assertThat(read(OTHER)).isEqualTo(NEW);
  }

  @Test
  void soMayACallback() {
    open(config(RED), Read.LOADER);
    Call<Map<String, String>> bulk = startHeldBulk(KEY, OTHER);
    var chained =
        cache.getAsync(KEY, key -> new CompletableFuture<>()).thenApply(value -> read(OTHER));

    assertThat(finish(bulk)).hasSize(2);
    assertThat(Call.resultOf(chained)).isEqualTo(NEW);
  }

  @Test
  void anExpiryListenerMayReadAKeyThatTheSameBulkReadHasYetToLoad() {
    openAged(config(RED), Read.LOADER, 0);
    var heard = new CompletableFuture<String>();
    onEvent(KEY, () -> heard.complete(read(OTHER)));
    clock.advance(100);

    assertThat(elsewhere(() -> loadTogether(OTHER, KEY))).hasSize(2);

    assertThat(Call.resultOf(heard)).isEqualTo(NEW);
  }

  @Test
  void aRefreshThatRunsOnItsCallerMayReadAKeyThatTheCallerHasYetToLoad() {
    openDue(config(RED).setBackgroundRefresh(true).setRefreshExecutor(Runnable::run), Read.LOADER);
    source.answersWith(key -> key.equals(KEY) ? read(OTHER) : NEW);

    assertThat(elsewhere(() -> loadTogether(KEY, OTHER))).hasSize(2);

    assertThat(stored()).isEqualTo(NEW);
    assertThat(statistics().getFailedLoads()).isZero();
  }

  @ParameterizedTest(name = "the key that it reads is locked too: {0}")
  @ValueSource(booleans = {false, true})
  void aProcessorThatHoldsOneKeyOfABulkLoadMayReadAnother(boolean lockedToo) {
    open(config(RED), Read.LOADER);
    Call<Map<String, String>> bulk = startHeldBulk(KEY, OTHER, LAST);
    Gate holder = new Gate();
    String held = lockedToo ? OTHER : LAST;
    Call<Boolean> holding = Call.run(() -> whileLocked(held, holder::pass));
    holder.awaitArrival();
    var seen = new CompletableFuture<String>();
    Call<Boolean> processor =
        Call.run(() -> whileLocked(KEY, () -> seen.complete(read(OTHER)))).awaitBlocked();

    source.release();
    processor.result();
    holder.open();
    holding.result();

    assertThat(seen).isCompletedWithValue(NEW);
    assertThat(bulk.result()).hasSize(3);
    assertThat(Operation.contents(cache)).hasSize(3);
    assertThat(source.loads()).isEqualTo(3);
  }

  @Test
  void aListenerOnTheExecutorDoesNotWaitForALoadQueuedBehindIt() {
    var executor = new ManualExecutor();
    open(config(RED).setRefreshExecutor(executor), Read.READ_THROUGH);
    var heard = new CompletableFuture<String>();
    onEvent(KEY, () -> heard.complete(cache.get(OTHER)));
    var first = cache.getAsync(KEY);
    var second = cache.getAsync(OTHER);

    Call.run(executor::runAll).result();

    assertThat(List.of(first, second, heard)).allMatch(read -> NEW.equals(read.getNow(null)));
  }

  @Test
  void aCallbackOnTheExecutorDoesNotQueueALoadBehindItself() {
    var executor = new ManualExecutor();
    open(config(RED).setRefreshExecutor(executor).setHardTimeout(ofHours(1)), Read.READ_THROUGH);
    var chained = cache.getAsync(KEY).thenApply(value -> cache.get(OTHER));

    Call.run(executor::runAll).result();

    assertThat(chained).isCompletedWithValue(NEW);
  }

  @Test
  void norDoesACompletionListener() {
    var executor = new ManualExecutor();
    open(config(RED).setRefreshExecutor(executor).setHardTimeout(ofHours(1)), Read.READ_THROUGH);
    var heard = new CompletableFuture<String>();
    cache.loadAll(
        Set.of(KEY),
        false,
        new CompletionListenerFuture() {
          @Override
          public void onCompletion() {
            heard.complete(cache.get(OTHER));
          }
        });

    Call.run(executor::runAll).result();

    assertThat(heard).isCompletedWithValue(NEW);
  }

  @Test
  void aLoaderOnTheExecutorStopsWaitingForALoadOnceThatIsQueuedBehindIt() {
    var executor = new ManualExecutor();
    Gate claimed = new Gate();
    open(config(RED).setRefreshExecutor(executor).setHardTimeout(ofHours(1)), Read.READ_THROUGH);
    source.answersWith(key -> key.equals(KEY) ? cache.get(OTHER) : NEW);
    // The bulk read wins its keys, and is held before it queues their load.
    AtomicBoolean first = new AtomicBoolean(true);
    cache
        .unwrap(FrameworkCache.class)
        .observe(
            activity -> {
              if (first.getAndSet(false)) {
                claimed.pass();
              }
              return LoadObserver.Span.NONE;
            });
    Call<Map<String, String>> bulk = Call.start(() -> loadTogether(OTHER, LAST));
    claimed.awaitArrival();
    var outer = cache.getAsync(KEY);
    Call.run(executor::runAll).awaitBlocked();

    claimed.open();

    assertThat(Call.resultOf(outer)).isEqualTo(NEW);
    eventually(
        () -> {
          executor.runAll();
          assertThat(bulk.isDone()).isTrue();
        });
    assertThat(bulk.result()).containsEntry(OTHER, NEW);
  }

  @Test
  void aListenerOfACallersOwnLoadDoesNotWaitForAQueuedLoad() {
    open(config(RED).setRefreshExecutor(new ManualExecutor()), Read.READ_THROUGH);
    var heard = new CompletableFuture<String>();
    onEvent(KEY, () -> heard.complete(cache.get(OTHER)));
    var queued = cache.getAsync(OTHER);

    assertThat(getElsewhere()).isEqualTo(NEW);

    assertThat(heard).isCompletedWithValue(NEW);
    assertThat(queued).isNotDone();
  }

  @Test
  void aCallbackThatRunsInsideAnotherKeysLoaderIsNoCycle() {
    open(config(RED), Read.READ_THROUGH);
    Gate inner = new Gate();
    source.answersWith(
        key -> {
          if (key.equals(KEY)) {
            return cache.get(OTHER);
          }
          inner.pass();
          return NEW;
        });
    Call<String> outer = Call.start(this::read);
    inner.awaitArrival();
    var chained = cache.getAsync(OTHER).thenApply(value -> cache.get(KEY));

    inner.open();

    assertThat(Call.resultOf(chained)).isEqualTo(NEW);
    assertThat(outer.result()).isEqualTo(NEW);
  }

  @Test
  void aBlockedReadNeitherRunsNorWaitsForTheCallbacksOfOthers() {
    open(config(RED), Read.READ_THROUGH);
    Gate slow = new Gate();
    Call<String> leader = startHeldRead();
    Call<String> follower = Call.start(this::read).awaitBlocked();
    var callback = cache.getAsync(KEY).thenRun(slow::pass);

    source.release();

    assertThat(follower.result()).isEqualTo(NEW);
    slow.open();
    Call.resultOf(callback);
    assertThat(leader.result()).isEqualTo(NEW);
  }

  private Map<String, String> loadTogether(String... keys) {
    return cache.getAll(new LinkedHashSet<>(List.of(keys)), source::loadAll);
  }

  private Call<Map<String, String>> startHeldBulk(String... keys) {
    Gate gate = source.holdNextLoad();
    Call<Map<String, String>> call = Call.start(() -> loadTogether(keys));
    gate.awaitArrival();
    return call;
  }

  private void whileLocked(String key, Runnable action) {
    cache.invoke(
        key,
        (entry, arguments) -> {
          action.run();
          return null;
        });
  }

  private void onEvent(String key, Runnable action) {
    cache.registerCacheEntryListener(
        new Listener<String, String>(
                event -> {
                  if (event.getKey().equals(key)) {
                    action.run();
                  }
                })
            .synchronous());
  }
}
