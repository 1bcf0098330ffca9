package io.redcache.internal.refresh;

import static io.redcache.internal.store.Lease.Holder.CALLER;
import static io.redcache.internal.store.Lease.Holder.LOAD;
import static io.redcache.testing.Call.elsewhere;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.internal.store.Lease;
import io.redcache.testing.Call;
import org.junit.jupiter.api.Test;

/** Who holds the two places of a cap, and until when. */
class RefreshCapTest {
  private final RefreshCap<String> cap = new RefreshCap<>(2);

  @Test
  void itIsKnownToBeFullUntilTheFirstCallersLeaseEnds() {
    assertThat(cap.tryAcquire("load", lease(LOAD, 5), 0)).isTrue();
    assertThat(cap.tryAcquire("caller", lease(CALLER, 10), 0)).isTrue();

    assertThat(cap.tryAcquire("third", lease(CALLER, 20), 9)).isFalse();

    assertThat(cap.isFull(9)).isTrue();
    assertThat(cap.isFull(10)).isFalse();
    assertThat(cap.tryAcquire("third", lease(CALLER, 20), 10)).isTrue();
    assertThat(cap.covers("load", 10)).as("a load outlasts its deadline").isTrue();
  }

  @Test
  void aKeyHasOnePlaceWhichPassesOnWhenItsLeaseEnds() {
    cap.tryAcquire("key", lease(CALLER, 10), 0);

    assertThat(cap.tryAcquire("key", lease(CALLER, 20), 9)).isFalse();
    assertThat(cap.covers("key", 10)).isFalse();
    assertThat(cap.tryAcquire("key", lease(CALLER, 20), 10)).isTrue();
    assertThat(cap.covers("key", 19)).isTrue();
  }

  @Test
  void clearingFreesACallersPlaceAndOnlyItsEndFreesALoads() {
    Lease load = lease(LOAD, 10);
    cap.tryAcquire("load", load, 0);
    cap.tryAcquire("caller", lease(CALLER, 10), 0);
    cap.tryAcquire("third", lease(CALLER, 10), 0);

    cap.cleared();

    assertThat(cap.isFull(0)).isFalse();
    assertThat(cap.covers("caller", 0)).isFalse();
    assertThat(cap.covers("load", 0)).isTrue();
    cap.release("load", load);
    assertThat(cap.covers("load", 0)).isFalse();
  }

  @Test
  void oneThreadFreesThePlaceThatAnotherTookAndAThirdTakesIt() {
    Lease load = lease(LOAD, 10);

    assertThat(elsewhere(() -> cap.tryAcquire("key", load, 0))).isTrue();
    Call.run(() -> cap.release("key", load)).result();

    assertThat(elsewhere(() -> cap.tryAcquire("key", load, 0))).isTrue();
  }

  private static Lease lease(Lease.Holder holder, long until) {
    return new Lease(until, holder, until, true, 0);
  }
}
