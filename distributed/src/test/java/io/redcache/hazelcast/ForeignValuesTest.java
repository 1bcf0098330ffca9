package io.redcache.hazelcast;

import static io.redcache.hazelcast.testing.Nodes.strings;
import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.nio.ObjectDataInput;
import com.hazelcast.nio.ObjectDataOutput;
import com.hazelcast.nio.serialization.DataSerializable;
import io.redcache.RedCache;
import io.redcache.hazelcast.testing.Nodes;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Values in Hazelcast's own formats, which another program has put into a cache's map. */
class ForeignValuesTest {
  private static final byte[] KEY = {1, 'k'};
  private static final AtomicInteger CREATED = new AtomicInteger();

  @RegisterExtension final Nodes nodes = new Nodes();

  record Compact(int number) {
    Compact {
      CREATED.incrementAndGet();
    }
  }

  static final class Data implements DataSerializable {
    Data() {
      CREATED.incrementAndGet();
    }

    @Override
    public void writeData(ObjectDataOutput out) {}

    @Override
    public void readData(ObjectDataInput in) {}
  }

  static Stream<Object> values() {
    return Stream.of(new Compact(1), new Data(), new ArrayList<>(List.of(new Data())));
  }

  @ParameterizedTest
  @MethodSource("values")
  void ourClientInstantiatesNone(Object foreign) {
    RedCache<String, String> cache = nodes.onClient(strings());
    nodes.map("redcache").set(KEY, foreign);

    assertRefusedUnread(cache);
  }

  @Test
  void ourEmbeddedMemberInstantiatesNone() {
    Set<HazelcastInstance> before = Set.copyOf(Hazelcast.getAllHazelcastInstances());
    RedCache<String, String> cache = nodes.cache(new Properties(), strings());
    HazelcastInstance embedded =
        Hazelcast.getAllHazelcastInstances().stream()
            .filter(each -> !before.contains(each))
            .findAny()
            .orElseThrow();
    embedded.getMap(nodes.mapName("redcache")).set(KEY, new Data());

    assertRefusedUnread(cache);
  }

  private static void assertRefusedUnread(RedCache<String, String> cache) {
    CREATED.set(0);

    assertThat(cache.get("k")).isNull();
    assertThat(cache.getAll(Set.of("k"))).isEmpty();
    assertThat(cache).isEmpty();

    assertThat(CREATED).hasValue(0);
    assertThat(cache.statistics().getUnreadableEntries()).isPositive();
    cache.put("k", "repaired");
    assertThat(cache.get("k")).isEqualTo("repaired");
  }
}
