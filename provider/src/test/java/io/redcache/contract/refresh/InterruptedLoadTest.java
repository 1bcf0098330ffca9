package io.redcache.contract.refresh;

import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Values.NEW;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.testing.Call;
import io.redcache.testing.ContractFixture;
import io.redcache.testing.Read;
import io.redcache.testing.Source;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An interrupt of the thread that runs a shared load says nothing of the backend. */
class InterruptedLoadTest extends ContractFixture {
  @ParameterizedTest
  @CsvSource({"LOADER, true", "LOADER, false", "BULK_LOADER, true", "READ_THROUGH, false"})
  void oneOfItsWaitersLoadsInstead(Read how, boolean flagIsKept) {
    open(config(RED), how);
    source.answersWith(
        key -> {
          if (flagIsKept) {
            throw new Source.Outage();
          }
          Thread.interrupted();
          throw new IllegalStateException(new InterruptedException());
        });
    Call<String> leader = startHeldRead();
    source.answers(NEW);
    var waiters = Call.startBlocked(3, this::read);

    leader.interrupt();
    source.release();

    assertThat(waiters).extracting(Call::result).containsOnly(NEW);
    assertThat(source.loads()).isEqualTo(2);
    assertThat(statistics().getFailedLoads()).isOne();
  }
}
