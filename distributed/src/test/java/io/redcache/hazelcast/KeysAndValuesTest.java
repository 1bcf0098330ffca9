package io.redcache.hazelcast;

import static io.redcache.hazelcast.testing.Nodes.configuration;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redcache.RedCache;
import io.redcache.RedCacheConfiguration;
import io.redcache.hazelcast.testing.Nodes;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.cache.Cache;
import javax.cache.CacheException;
import javax.cache.integration.CacheLoader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Keys and values whose bytes and whose {@code equals} disagree. */
class KeysAndValuesTest {
  @RegisterExtension final Nodes nodes = new Nodes();

  static final class NoEquals implements Serializable {
    private static final long serialVersionUID = 1;
  }

  static final class Tenant implements Serializable {
    private static final long serialVersionUID = 1;
    private final transient int id;

    Tenant(int id) {
      this.id = id;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Tenant that && id == that.id;
    }

    @Override
    public int hashCode() {
      return id;
    }
  }

  static final class Loader implements CacheLoader<Object, Object> {
    @Override
    public Object load(Object key) {
      return "loaded";
    }

    @Override
    public Map<Object, Object> loadAll(Iterable<?> keys) {
      Map<Object, Object> values = new HashMap<>();
      keys.forEach(key -> values.put(key, load(key)));
      return values;
    }
  }

  @Test
  void aKeyNeverGetsTheValueOfAnotherWithTheSameBytes() {
    RedCache<Object, Object> cache = nodes.onMember(untyped());
    cache.put(new Tenant(0), "of tenant 0");
    Tenant other = new Tenant(1);

    List<Runnable> uses =
        List.of(
            () -> cache.get(other),
            () -> cache.get(other, key -> "loaded"),
            () -> cache.getAll(Set.of(other)),
            () -> cache.put(other, "v"),
            () -> cache.remove(other),
            () -> cache.invoke(other, (entry, arguments) -> entry.getValue()));

    for (Runnable use : uses) {
      assertThatThrownBy(use::run)
          .isInstanceOf(CacheException.class)
          .hasMessageContainingAll("Tenant", "equals");
    }
    assertThat(cache.get(new Tenant(0))).isEqualTo("of tenant 0");
  }

  static Stream<Arguments> keysWithNoEquals() {
    return Stream.<Supplier<Object>>of(() -> new byte[] {1}, () -> new long[] {1}, NoEquals::new)
        .map(Arguments::of);
  }

  @ParameterizedTest
  @MethodSource("keysWithNoEquals")
  void aKeyWithNoEqualsIsReadThrough(Supplier<Object> keys) {
    Cache<Object, Object> cache =
        nodes.onMember(untyped().setReadThrough(true).setCacheLoaderFactory(Loader::new));
    Object key = keys.get();

    assertThat(cache.get(key)).isEqualTo("loaded");
    assertThat(cache.remove(keys.get())).isTrue();
    assertThat(cache.getAll(Set.of(key))).containsExactly(Map.entry(key, "loaded"));
    assertThat(cache.containsKey(keys.get())).isTrue();
  }

  @SuppressWarnings("JdkObsolete") // Any second class of list will do.
  static Stream<Arguments> equalValues() {
    return Stream.of(
        Arguments.of(new ArrayList<>(List.of(1, 2)), new LinkedList<>(List.of(1, 2))),
        Arguments.of(Set.of(1, 2), new TreeSet<>(Set.of(1, 2))),
        Arguments.of(new HashMap<>(Map.of(1, 2)), new TreeMap<>(Map.of(1, 2))));
  }

  @ParameterizedTest
  @MethodSource("equalValues")
  void valuesCompareByEquals(Object stored, Object equal) {
    Cache<Object, Object> cache = nodes.onMember(untyped());
    cache.putAll(Map.of("removed", stored, "replaced", stored));

    assertThat(cache.remove("removed", List.of(3))).isFalse();
    assertThat(cache.remove("removed", equal)).isTrue();
    assertThat(cache.replace("replaced", equal, "next")).isTrue();
  }

  @Test
  void aLoadPastTheSizeLimitGoesToItsCallerUncached() {
    RedCache<Object, Object> cache = nodes.onMember(untyped());
    byte[] large = new byte[17 << 20];

    assertThat(((byte[]) cache.get("k", key -> large)).length).isEqualTo(large.length);

    assertThat(cache.containsKey("k")).isFalse();
    assertThat(cache.statistics().getUnstoredLoads()).isEqualTo(1);
  }

  private static RedCacheConfiguration<Object, Object> untyped() {
    return configuration(Object.class, Object.class);
  }
}
