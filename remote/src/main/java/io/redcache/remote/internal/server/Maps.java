package io.redcache.remote.internal.server;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What bulk steps do to the maps that they are given. */
public final class Maps {
  private Maps() {}

  /** A new map of the same keys, without those for which the function gives null. */
  public static <K, A, B> Map<K, B> transform(
      Map<K, A> map, Function<? super A, @Nullable B> function) {
    Map<K, B> result = new HashMap<>();
    map.forEach((key, value) -> result.compute(key, (k, none) -> function.apply(value)));
    return result;
  }

  /** The answer for a key, from a step that answers for every key. */
  public static <K, R> R answer(Map<K, R> answers, K key) {
    return Objects.requireNonNull(answers.get(key), "a step gave no answer for a key");
  }
}
