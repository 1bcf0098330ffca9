package io.redcache.internal.jcache;

import io.redcache.RedCacheConfiguration;
import io.redcache.internal.context.CacheContext;
import java.util.ArrayList;
import java.util.List;
import javax.cache.configuration.Factory;
import javax.cache.expiry.ExpiryPolicy;
import javax.cache.integration.CacheLoader;
import javax.cache.integration.CacheWriter;
import org.jspecify.annotations.Nullable;

/**
 * What a configuration's factories made for one cache, which closes them with itself.
 *
 * @param made each of them once, since one object may be both loader and writer
 */
record UserObjects<K, V>(
    ExpiryPolicy expiryPolicy,
    @Nullable CacheLoader<K, V> loader,
    @Nullable CacheWriter<? super K, ? super V> writer,
    List<Object> made) {

  static <K, V> UserObjects<K, V> create(CacheContext<K, V> context) {
    RedCacheConfiguration<K, V> configuration = context.configuration();
    var loaders = configuration.getCacheLoaderFactory();
    var writers = configuration.isWriteThrough() ? configuration.getCacheWriterFactory() : null;
    List<Object> made = new ArrayList<>();
    try {
      return new UserObjects<>(
          make(context, "expiry policy", configuration.getExpiryPolicyFactory(), made),
          loaders == null ? null : make(context, "loader", loaders, made),
          writers == null ? null : make(context, "writer", writers, made),
          made);
    } catch (RuntimeException | Error e) {
      made.forEach(context::release);
      throw e;
    }
  }

  void release(CacheContext<K, V> context) {
    made.forEach(context::release);
  }

  private static <T> T make(
      CacheContext<?, ?> context, String role, Factory<T> factory, List<Object> made) {
    T object = factory.create();
    context.checkPresent(role + " that a factory creates", object);
    if (made.stream().noneMatch(earlier -> earlier == object)) {
      made.add(object);
    }
    return object;
  }
}
