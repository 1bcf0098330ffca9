package io.redcache.internal.load;

import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Any kind of loader, in one shape.
 *
 * @param blocks whether the call returns only once it has the values
 */
public record Source<K, V>(
    Function<Set<K>, CompletionStage<? extends @Nullable Map<? extends K, ? extends V>>> call,
    boolean blocks) {

  /** For batches of one key. */
  public static <K, V> Source<K, V> single(Function<? super K, ? extends @Nullable V> loader) {
    return bulk(
        keys -> {
          K key = keys.iterator().next();
          return Collections.singletonMap(key, loader.apply(key));
        });
  }

  public static <K, V> Source<K, V> bulk(
      Function<? super Set<K>, ? extends @Nullable Map<? extends K, ? extends V>> loader) {
    return new Source<>(keys -> CompletableFuture.completedFuture(loader.apply(keys)), true);
  }

  /** For batches of one key. */
  public static <K, V> Source<K, V> async(
      Function<? super K, ? extends CompletionStage<? extends @Nullable V>> loader) {
    return new Source<>(
        keys -> {
          K key = keys.iterator().next();
          return Objects.requireNonNull(
                  loader.apply(key),
                  "the loader returned no future; for no value, return completedFuture(null)")
              .thenApply(value -> Collections.<K, V>singletonMap(key, value));
        },
        false);
  }
}
