package io.redcache.spring.internal;

import io.redcache.internal.settings.DeclaredKeys;
import io.redcache.internal.settings.Key;
import io.redcache.internal.settings.ValueType;
import java.util.List;

/** The settings that only the starter reads. */
public final class StarterKeys implements DeclaredKeys {
  public static final Key<Boolean> TRANSACTION_AWARE =
      Key.of(
              "redcache.transaction-aware",
              ValueType.FLAG,
              "Whether the puts and evictions of Spring's annotations wait for the transaction to commit.")
          .withDefault("false");
  public static final Key<Boolean> USE_SPRING_DATA =
      Key.of(
              "redcache.redis.use-spring-data",
              ValueType.FLAG,
              "Whether to keep the entries in the Redis that `spring.data.redis.*` describes.")
          .withDefault("false");

  @Override
  public List<Key<?>> managerKeys() {
    return List.of(TRANSACTION_AWARE, USE_SPRING_DATA);
  }
}
