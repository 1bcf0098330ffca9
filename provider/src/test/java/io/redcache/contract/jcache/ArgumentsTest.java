package io.redcache.contract.jcache;

import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.NEW;
import static io.redcache.testing.Values.OLD;
import static io.redcache.testing.Values.WRITTEN;
import static io.redcache.testing.Values.entries;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Named.named;

import io.redcache.RedCache;
import io.redcache.testing.Call;
import io.redcache.testing.ContractFixture;
import io.redcache.testing.Operation;
import io.redcache.testing.Read;
import io.redcache.testing.Writer;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.cache.integration.CompletionListenerFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Collections that refuse null or change are accepted, and bad arguments change nothing. */
class ArgumentsTest extends ContractFixture {
  private final Writer writer = new Writer();

  static Stream<Named<Map<String, String>>> strictMaps() {
    return Stream.of(
        named("Map.of", Map.copyOf(entries(3))),
        named("TreeMap", new TreeMap<>(entries(3))),
        named("ConcurrentHashMap", new ConcurrentHashMap<>(entries(3))));
  }

  @BeforeEach
  void openWithALoaderAndAWriter() {
    open(writer.behind(config(RED)), Read.READ_THROUGH);
  }

  @ParameterizedTest
  @MethodSource("strictMaps")
  void collectionsAreNeitherProbedWithNullNorChanged(Map<String, String> map) {
    Set<String> keys = map.keySet();
    var loaded = new CompletionListenerFuture();

    cache.putAll(map);
    assertThat(cache.getAll(keys)).isEqualTo(entries(3));
    assertThat(cache.invokeAll(keys, (entry, none) -> entry.getValue())).hasSize(3);
    cache.removeAll(keys);
    assertThat(cache.getAll(keys, missing -> map)).isEqualTo(entries(3));
    cache.loadAll(keys, true, loaded);
    Call.resultOf(loaded);

    assertThat(cache.getAll(keys).values()).containsExactly(NEW, NEW, NEW);
    assertThat(map).isEqualTo(entries(3));
  }

  @Test
  void aNullAnywhereInABulkArgumentChangesNothing() {
    cache.put("a", OLD);
    Map<String, String> nullValue = new TreeMap<>(Map.of("a", WRITTEN));
    nullValue.put("z", null);
    Set<String> nullKey = new LinkedHashSet<>(Arrays.asList("a", "b", null));

    assertThatNullPointerException().isThrownBy(() -> cache.putAll(nullValue));
    assertThatNullPointerException().isThrownBy(() -> cache.removeAll(nullKey));
    assertThatNullPointerException().isThrownBy(() -> cache.getAll(nullKey));
    assertThatNullPointerException().isThrownBy(() -> cache.getAll(nullKey, source::loadAll));
    assertThatNullPointerException()
        .isThrownBy(() -> cache.invokeAll(nullKey, (entry, none) -> entry.getValue()));

    assertThat(Operation.contents(cache)).isEqualTo(Map.of("a", OLD)).isEqualTo(writer.records());
    assertThat(source.loads()).isZero();
  }

  @Test
  @SuppressWarnings("unchecked") // The wrong types are the point.
  void aWrongTypeIsRefusedByNameAndChangesNothing() {
    cache.put(KEY, OLD);
    var raw = (RedCache<Object, Object>) (RedCache<?, ?>) cache;
    List<Runnable> writes =
        List.of(
            () -> raw.put(KEY, 1),
            () -> raw.put(1, WRITTEN),
            () -> raw.putAll(new TreeMap<>(Map.of("a", WRITTEN, KEY, 1))),
            () -> raw.getAndPut(KEY, 1),
            () -> raw.putIfAbsent("a", 1),
            () -> raw.replace(KEY, 1),
            () -> raw.replace(KEY, OLD, 1),
            () -> raw.getAndReplace(KEY, 1));

    for (Runnable write : writes) {
      assertThatThrownBy(write::run)
          .isInstanceOf(ClassCastException.class)
          .hasMessageContainingAll(cache.getName(), "Integer", "String");
    }
    assertThatThrownBy(() -> raw.get("a", key -> 1)).hasStackTraceContaining("Integer");
    assertThat(Operation.contents(cache)).isEqualTo(Map.of(KEY, OLD)).isEqualTo(writer.records());
  }

  @Test
  void theAddedReadsRefuseNullsAndAClosedCache() {
    cache.put(KEY, OLD);
    List<Function<String, ?>> reads =
        List.of(
            key -> cache.get(key, source::load),
            key -> cache.getAll(Collections.singleton(key), source::loadAll),
            key -> cache.getAsync(key).join(),
            key -> cache.getAsync(key, CompletableFuture::completedFuture).join(),
            key -> cache.refresh(key).join());

    reads.forEach(read -> assertThatNullPointerException().isThrownBy(() -> read.apply(null)));
    assertThatNullPointerException().isThrownBy(() -> cache.get(KEY, null));
    assertThatNullPointerException().isThrownBy(() -> cache.getAll(Set.of(KEY), null));
    assertThatNullPointerException().isThrownBy(() -> cache.getAsync(KEY, null).join());
    cache.close();
    reads.forEach(read -> assertThatIllegalStateException().isThrownBy(() -> read.apply(KEY)));
  }
}
