package io.redcache.internal.load;

import io.redcache.EntrySettings;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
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
 * @param settings chooses the call's own settings for a value, or for its absence
 * @param borrowsTurn whether it runs on the turn of the loader that asked for it
 */
public record Loader<K, V>(
    Function<List<K>, CompletionStage<? extends @Nullable Map<? extends K, ? extends V>>> call,
    boolean blocks,
    @Nullable Function<? super @Nullable V, EntrySettings> settings,
    boolean borrowsTurn) {

  /** For batches of one key. */
  public static <K, V> Loader<K, V> single(Function<? super K, ? extends @Nullable V> loader) {
    return new Loader<>(
        keys ->
            CompletableFuture.completedFuture(
                Collections.<K, V>singletonMap(keys.get(0), loader.apply(keys.get(0)))),
        true,
        null,
        false);
  }

  public static <K, V> Loader<K, V> bulk(
      Function<? super Set<K>, ? extends @Nullable Map<? extends K, ? extends V>> loader) {
    return new Loader<>(
        keys -> CompletableFuture.completedFuture(loader.apply(new LinkedHashSet<>(keys))),
        true,
        null,
        false);
  }

  /** For batches of one key. */
  public static <K, V> Loader<K, V> async(
      Function<? super K, ? extends CompletionStage<? extends @Nullable V>> loader) {
    return new Loader<>(
        keys -> {
          K key = keys.get(0);
          return Objects.requireNonNull(
                  loader.apply(key),
                  "the loader returned no future; for no value, return completedFuture(null)")
              .thenApply(value -> Collections.<K, V>singletonMap(key, value));
        },
        false,
        null,
        false);
  }

  public Loader<K, V> with(Function<? super @Nullable V, EntrySettings> own) {
    return new Loader<>(call, blocks, own, borrowsTurn);
  }

  Loader<K, V> borrowingTurn() {
    return new Loader<>(call, blocks, settings, true);
  }
}
