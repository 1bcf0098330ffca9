package io.redcache.local;

import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Values.entries;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.testing.CacheFixture;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.RandomAccess;
import javax.cache.Cache;
import javax.cache.integration.CacheWriter;
import org.junit.jupiter.api.Test;

/** What a bulk writer is handed. */
class BulkWriterTest extends CacheFixture {
  /** An array would shift its rest for each removal, and a large call would take quadratic time. */
  @Test
  void removingEachItemCostsNoShift() {
    List<Collection<?>> handed = new ArrayList<>();
    CacheWriter<String, String> writer =
        new CacheWriter<>() {
          @Override
          public void write(Cache.Entry<? extends String, ? extends String> entry) {}

          @Override
          public void delete(Object key) {}

          @Override
          public void writeAll(
              Collection<Cache.Entry<? extends String, ? extends String>> entries) {
            handed.add(entries);
          }

          @Override
          public void deleteAll(Collection<?> keys) {
            handed.add(keys);
          }
        };
    open(config(RED).setWriteThrough(true).setCacheWriterFactory(() -> writer));

    cache.putAll(entries(3));
    cache.removeAll(entries(3).keySet());

    assertThat(handed).hasSize(2).noneMatch(items -> items instanceof RandomAccess);
  }
}
