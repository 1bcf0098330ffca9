package io.redcache.testing;

import static java.util.stream.Collectors.toMap;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The keys and values that tests share, named for their part in a refresh. */
public final class Values {
  public static final String KEY = "the-key";

  /** What the cache held first. */
  public static final String OLD = "old-value";

  /** What a load finds. */
  public static final String NEW = "new-value";

  /** What a caller writes. */
  public static final String WRITTEN = "written-value";

  private Values() {}

  public static List<String> keys(int count) {
    return IntStream.range(0, count).mapToObj(i -> "key-" + i).toList();
  }

  /** As many keys, each with the old value. */
  public static Map<String, String> entries(int count) {
    return keys(count).stream().collect(toMap(key -> key, key -> OLD));
  }
}
