package io.redcache.lab.cluster;

import java.io.Serializable;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.StreamSupport;
import javax.cache.integration.CacheLoader;
import javax.cache.processor.EntryProcessor;
import javax.cache.processor.MutableEntry;

/**
 * The user's code, which Hazelcast's JCache sends to the members and RedCache runs on the caller.
 */
final class OnMembers {
  private OnMembers() {}

  /** A loader that costs nothing. */
  record Loader(String value) implements CacheLoader<String, String>, Serializable {
    @Override
    public String load(String key) {
      return value;
    }

    @Override
    public Map<String, String> loadAll(Iterable<? extends String> keys) {
      return StreamSupport.stream(keys.spliterator(), false)
          .collect(Collectors.toMap(key -> key, key -> value));
    }
  }

  /** Reads an entry and writes it again. */
  record Rewrite() implements EntryProcessor<String, String, Boolean>, Serializable {
    @Override
    public Boolean process(MutableEntry<String, String> entry, Object... arguments) {
      entry.setValue(entry.getValue());
      return entry.exists();
    }
  }
}
