package io.redcache.contract.refresh;

import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.NEW;
import static io.redcache.testing.Values.OLD;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.EntrySettings;
import io.redcache.testing.Call;
import io.redcache.testing.ContractFixture;
import io.redcache.testing.Gate;
import io.redcache.testing.ManualExecutor;
import io.redcache.testing.Read;
import java.util.Set;
import javax.cache.integration.CompletionListenerFuture;
import org.junit.jupiter.api.Test;

/** When {@code loadAll} reports success, the cache holds what it was asked for. */
class LoadAllRaceTest extends ContractFixture {
  private final CompletionListenerFuture done = new CompletionListenerFuture();

  @Test
  void replacingBeatsAnOlderLoadThatIsAlreadyBeingStored() {
    var executor = new ManualExecutor();
    Gate storing = new Gate();
    open(
        config(RED)
            .setRefreshExecutor(executor)
            .setEntryPolicy(
                (key, value) -> {
                  storing.pass();
                  return EntrySettings.defaults();
                }),
        Read.READ_THROUGH);
    source.answers(OLD);
    Call<String> older = Call.start(this::read);
    storing.awaitArrival();
    source.answers(NEW);

    cache.loadAll(Set.of(KEY), true, done);
    Call.run(executor::runAll).awaitBlocked();
    storing.open();

    Call.resultOf(done);
    assertThat(older.result()).isEqualTo(OLD);
    assertThat(stored()).isEqualTo(NEW);
  }

  @Test
  void replacingARefreshInFlightStillStartsANewLifetime() {
    openDue(fixedDeadline(RED), Read.READ_THROUGH);
    Call<String> refresher = startHeldRead();

    cache.loadAll(Set.of(KEY), true, done);
    Call.resultOf(done);
    finish(refresher);

    assertExpiresAt(180);
  }

  @Test
  void aKeyIsLoadedEvenIfTheLoadThatItSharedWasGivenUp() {
    var executor = new ManualExecutor();
    open(config(RED).setRefreshExecutor(executor), Read.LOADER);
    source.answersWith(
        key -> {
          throw new IllegalStateException(new InterruptedException());
        });
    startHeldRead();
    source.answers(NEW);

    cache.loadAll(Set.of(KEY), false, done);
    Call.run(executor::runAll).awaitBlocked();
    source.release();

    Call.resultOf(done);
    assertThat(stored()).isEqualTo(NEW);
  }
}
