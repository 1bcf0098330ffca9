package io.redcache.contract.jcache;

import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Call.elsewhere;
import static io.redcache.testing.Call.inParallel;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.OLD;
import static io.redcache.testing.Values.WRITTEN;
import static io.redcache.testing.Values.entries;
import static io.redcache.testing.Values.keys;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redcache.testing.Call;
import io.redcache.testing.ContractFixture;
import io.redcache.testing.Gate;
import io.redcache.testing.Operation;
import io.redcache.testing.Writer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import javax.cache.integration.CacheWriterException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Write-through keeps the cache and the system of record in step. */
class WritingTest extends ContractFixture {
  private final Writer writer = new Writer();

  static Stream<Arguments> racingChanges() {
    var writes = List.of(Operation.PUT, Operation.PUT_ALL, Operation.INVOKE_SET);
    var removals = List.of(Operation.REMOVE, Operation.REMOVE_KEYS, Operation.REMOVE_ALL);
    return Stream.concat(cross(writes, removals), cross(removals, writes));
  }

  static List<Operation> changesThatReachTheWriter() {
    return operations(operation -> operation.changesGiven(OLD) && operation != Operation.CLEAR);
  }

  @BeforeEach
  void openWithAWriter() {
    openAged(writer.behind(config(RED)), 1);
  }

  @ParameterizedTest
  @MethodSource("racingChanges")
  void aChangeWaitsForOneThatIsInTheWriter(Operation first, Operation second) {
    Gate gate = new Gate();
    writer.afterEachChange(gate::pass);
    Call<Object> earlier = Call.start(() -> first.on(cache, KEY));
    gate.awaitArrival();
    writer.afterEachChange(() -> {});
    Call<Object> later = Call.start(() -> second.on(cache, KEY)).awaitBlocked();

    gate.open();
    earlier.result();
    later.result();

    assertThat(Operation.contents(cache)).isEqualTo(writer.records());
    assertThat(stored()).isEqualTo(second.writesGiven(OLD) ? WRITTEN : null);
  }

  @Test
  void removingEverythingLeavesTheRecordOfAnExpiredEntry() {
    clock.moveTo(100);

    cache.removeAll();

    assertThat(writer.records()).isEqualTo(Map.of(KEY, OLD));
  }

  @Test
  void bulkWritesInOppositeOrdersNeitherDeadlockNorDiverge() {
    inParallel(
        4,
        thread -> {
          List<String> order = new ArrayList<>(keys(6));
          Random random = new Random(thread);
          for (int round = 0; round < scaled(200); round++) {
            Collections.shuffle(order, random);
            Map<String, String> batch = new LinkedHashMap<>();
            order.forEach(key -> batch.put(key, "from " + thread));
            cache.putAll(batch);
            cache.removeAll(new LinkedHashSet<>(order.subList(0, 3)));
          }
        });

    assertThat(Operation.contents(cache)).isEqualTo(writer.records());
  }

  @Test
  void aBulkWriteThatPartlyFailsAppliesTheSuccesses() {
    writer.refuse(KEY);

    assertThatThrownBy(() -> cache.putAll(Map.of("a", WRITTEN, KEY, WRITTEN, "z", WRITTEN)))
        .isInstanceOf(CacheWriterException.class);

    assertThat(Operation.contents(cache)).isEqualTo(Map.of("a", WRITTEN, KEY, OLD, "z", WRITTEN));
  }

  @Test
  void aBulkRemovalThatPartlyFailsAppliesTheSuccesses() {
    cache.putAll(entries(3));
    writer.refuse(KEY);

    assertThatThrownBy(() -> cache.removeAll(Set.of("key-0", KEY)))
        .isInstanceOf(CacheWriterException.class);
    assertThat(Operation.contents(cache)).containsOnlyKeys(KEY, "key-1", "key-2");

    assertThatThrownBy(cache::removeAll).isInstanceOf(CacheWriterException.class);
    assertThat(Operation.contents(cache)).containsOnlyKeys(KEY);
  }

  @ParameterizedTest
  @MethodSource("changesThatReachTheWriter")
  void aRefusedChangeLeavesTheEntryAndUnlocksIt(Operation change) {
    var events = recordEvents();
    writer.refuse(KEY);

    assertThatThrownBy(() -> change.on(cache, KEY)).hasStackTraceContaining("CacheWriterException");

    assertThat(elsewhere(() -> Operation.INVOKE_GET.on(cache, KEY))).isEqualTo(OLD);
    assertThat(events).isEmpty();
    assertExpiresAt(100);
  }

  @Test
  void aSlowWriterDoesNotHoldUpAKeyWithTheSameHash() {
    Gate gate = new Gate();
    writer.afterEachChange(gate::pass);
    Call<Boolean> slow = Call.run(() -> cache.put("Aa", WRITTEN));
    gate.awaitArrival();
    writer.afterEachChange(() -> {});

    assertThat(elsewhere(() -> cache.putIfAbsent("BB", WRITTEN))).isTrue();

    gate.open();
    slow.result();
  }
}
