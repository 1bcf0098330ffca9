package io.redcache.remote.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.internal.store.Lifetime;
import io.redcache.remote.internal.format.Envelope;
import io.redcache.remote.internal.format.Key;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NearCacheAgeTest {
  private static final long MAX_AGE = 1_000;
  private static final Key KEY = new Key(new byte[] {1});

  @ParameterizedTest
  @ValueSource(longs = {-5_000, -500, 0, 5_000})
  void aCopyLastsItsMaximumAgeHoweverTheClustersClockIsSet(long step) {
    AtomicLong elapsed = new AtomicLong();
    AtomicLong offset = new AtomicLong();
    NearCache near =
        new NearCache(
            new NearCache.Limits(1, MAX_AGE), () -> elapsed.get() + offset.get(), elapsed::get);
    StoredEntry entry = new StoredEntry(new Envelope(1, 1, 0, 0, Lifetime.ETERNAL, 0, null), null);
    near.fill(KEY, near.claim(KEY), entry);

    offset.set(step);

    elapsed.set(MAX_AGE - 1);
    assertThat(near.find(KEY)).isSameAs(entry);
    elapsed.set(MAX_AGE);
    assertThat(near.find(KEY)).isNull();
  }
}
