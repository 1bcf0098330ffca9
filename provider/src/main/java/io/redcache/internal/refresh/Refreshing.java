package io.redcache.internal.refresh;

import io.redcache.internal.context.CacheContext;
import io.redcache.internal.expiry.Expiry;
import javax.cache.expiry.ExpiryPolicy;

/** What reads and writes both consult to keep one cache's refresh rules. */
public record Refreshing<K>(Expiry<K> expiry, Elections<K> elections, Misses<K> misses) {

  public static <K> Refreshing<K> of(CacheContext<K, ?> context, ExpiryPolicy policy) {
    return new Refreshing<>(
        new Expiry<>(context, policy),
        new Elections<>(context),
        new Misses<>(context.store().keys()));
  }
}
