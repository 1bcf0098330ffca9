package io.redcache.contract.protection;

import static io.redcache.testing.Values.KEY;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.Protection;
import io.redcache.RedCacheConfiguration;
import io.redcache.RefreshMode;
import io.redcache.internal.jcache.FrameworkCache;
import io.redcache.internal.jcache.Lookup;
import io.redcache.testing.Call;
import io.redcache.testing.ContractFixture;
import io.redcache.testing.Read;
import java.util.List;

/** A cache under full protection. */
abstract class ProtectedFixture extends ContractFixture {
  static List<Read> plainReads() {
    return List.of(Read.GET_THEN_PUT, Read.GET_ALL_THEN_PUT_ALL);
  }

  final RedCacheConfiguration<String, String> full(RefreshMode mode) {
    return config(mode).setProtection(Protection.FULL);
  }

  /** Waits are in real time, so a test that stages waiters makes them outlast any stall. */
  final RedCacheConfiguration<String, String> patient(RefreshMode mode) {
    return full(mode).setColdKeyWait(ofHours(1));
  }

  @SuppressWarnings("unchecked") // A cache's framework view has its types.
  final FrameworkCache<String, String> framework() {
    return cache.unwrap(FrameworkCache.class);
  }

  /** The miss of a caller that will do nothing more unless the test says so. */
  final Lookup<String> miss() {
    Lookup<String> lookup = framework().lookUp(KEY);
    assertThat(lookup.value()).isNull();
    return lookup;
  }

  /** Whether a read that never waits finds another caller's lease running, and so takes none. */
  final boolean isLeased() {
    long before = statistics().getExpiredLeases();
    assertThat(Call.resultOf(cache.getAsync(KEY))).isNull();
    return statistics().getExpiredLeases() == before;
  }
}
