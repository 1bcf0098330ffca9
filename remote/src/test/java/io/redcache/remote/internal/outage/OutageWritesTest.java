package io.redcache.remote.internal.outage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;

import io.redcache.EntrySettings;
import io.redcache.Protection;
import io.redcache.RedCache;
import io.redcache.RedCacheConfiguration;
import io.redcache.internal.store.Slot;
import io.redcache.remote.internal.codec.Codecs;
import io.redcache.remote.internal.server.StoreUnreachableException;
import io.redcache.testing.Call;
import io.redcache.testing.Operation;
import io.redcache.testing.Values;
import io.redcache.testing.Writer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.cache.CacheException;
import javax.cache.configuration.MutableCacheEntryListenerConfiguration;
import javax.cache.event.CacheEntryCreatedListener;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class OutageWritesTest extends OutageFixture {
  private final Writer writer = new Writer();

  @BeforeEach
  void fill() {
    shared.putAll(Map.of("k", Values.OLD, "other", "kept"));
  }

  static Stream<Arguments> changes() {
    return Stream.of(Operation.PUT, Operation.PUT_ALL, Operation.REMOVE, Operation.REMOVE_KEYS)
        .flatMap(
            operation ->
                Stream.of(Protection.values())
                    .flatMap(
                        protection ->
                            Stream.of(true, false)
                                .map(writes -> Arguments.of(operation, protection, writes))));
  }

  @ParameterizedTest
  @MethodSource("changes")
  void aChangeSucceedsAndItsKeyIsRemovedAfterwards(
      Operation operation, Protection protection, boolean writesThrough) {
    RedCacheConfiguration<String, String> configuration = configuration().setProtection(protection);
    RedCache<String, String> cache =
        open(writesThrough ? writer.behind(configuration) : configuration);
    store.goDown();

    operation.on(cache, "k");

    assertThat(writer.calls()).isEqualTo(writesThrough ? 1 : 0);
    assertThat(cache.containsKey("k")).isEqualTo(operation.writesGiven(null));
    endOutage();
    assertThat(Operation.contents(shared)).containsOnlyKeys("other");
  }

  @ParameterizedTest
  @EnumSource(names = {"CLEAR", "REMOVE_ALL"})
  void emptyingTheCacheEmptiesTheStoreAfterwards(Operation operation) {
    RedCache<String, String> cache = open();
    beginOutage(cache);
    cache.put("here", "v");

    operation.on(cache, "k");

    assertThat(cache.containsKey("here")).isFalse();
    endOutage();
    assertThat(shared).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(
      names = {"INVOKE_.*", "GET_AND_.*", "REPLACE.*", ".*_IF_.*"},
      mode = EnumSource.Mode.MATCH_ANY)
  void anOperationThatPromisesAtomicityThrows(Operation operation) {
    RedCache<String, String> cache = open(writer.behind(configuration()));
    store.goDown();
    assertThatThrownBy(() -> operation.on(cache, "k")).isInstanceOf(CacheException.class);
    store.steps.clear();

    assertThatThrownBy(() -> operation.on(cache, "k"))
        .isInstanceOf(CacheException.class)
        .hasStackTraceContaining("atomicity");

    assertThat(store.steps).isEmpty();
    assertThat(writer.calls()).isZero();
    endOutage();
    assertThat(operation.on(cache, "k")).isEqualTo(operation.resultGiven(Values.OLD));
  }

  @Test
  void anAtomicOperationThrowsIfTheTagLogIsTheFirstToFail() {
    RedCache<String, String> cache = open();
    cache.put("k", "v", EntrySettings.defaults().withTags("t"));
    store.goDownAt("read");

    assertThatThrownBy(() -> cache.replace("k", "new")).isInstanceOf(CacheException.class);
  }

  @Test
  void aWriteWhoseAnswerIsLostSucceedsAndIsRemoved() {
    RedCache<String, String> cache = open();
    store.afterNext("write", store::goDown);

    cache.put("k", "new");

    assertThat(shared.get("k")).isEqualTo("new");
    assertThat(cache.get("k")).isEqualTo("new");
    endOutage();
    assertThat(shared.containsKey("k")).isFalse();
  }

  @ParameterizedTest
  @EnumSource(names = {"PUT", "PUT_ALL", "REMOVE", "REMOVE_KEYS"})
  void aChangeSurvivesAnOutageThatBeginsInItsWriter(Operation operation) {
    RedCache<String, String> cache = open(writer.behind(configuration()));
    writer.afterEachChange(() -> Call.run(() -> beginOutage(cache)).result());

    operation.on(cache, "k");

    assertThat(writer.calls()).isOne();
    endOutage();
    assertThat(Operation.contents(shared)).containsOnlyKeys("other");
  }

  @Test
  void aLockedKeyWhoseWriteIsTheFirstFailureIsRemovedLater() {
    RedCache<String, String> cache = open(writer.behind(configuration()));
    writer.afterEachChange(store::goDown);

    cache.put("k", "new");

    assertThat(writer.calls()).isOne();
    endOutage();
    assertThat(shared.containsKey("k")).isFalse();
  }

  @ParameterizedTest
  @EnumSource(names = {"PUT", "PUT_ALL", "REMOVE", "REMOVE_KEYS"})
  void aChangeReachesTheStoreIfTheOutageEndsInItsWriter(Operation operation) {
    RedCache<String, String> cache = open(writer.behind(configuration()));
    beginOutage(cache);
    writer.afterEachChange(() -> Call.run(this::endOutage).result());

    operation.on(cache, "k");

    assertThat(Operation.contents(shared)).containsOnlyKeys("other");
  }

  @Test
  void pastTheBoundTheCacheIsCleared() {
    RedCache<String, String> cache = open();
    beginOutage(cache);
    IntStream.range(0, OwedRemovals.MOST_KEYS).forEach(i -> cache.remove("k" + i));
    endOutage();
    assertThat(shared).hasSize(2);

    beginOutage(cache);
    IntStream.rangeClosed(0, OwedRemovals.MOST_KEYS).forEach(i -> cache.remove("k" + i));
    endOutage();
    assertThat(shared).isEmpty();
  }

  @Test
  void aRemovalDuringTheReplayIsReplayedToo() {
    RedCache<String, String> cache = open();
    beginOutage(cache);
    cache.remove("first");
    store.afterNext(
        "writeAll",
        () ->
            Call.run(
                    () -> {
                      assertThat(cache.containsKey("other"))
                          .as("the store is not read yet")
                          .isFalse();
                      cache.remove("k");
                    })
                .result());

    endOutage();

    assertThat(Operation.contents(shared)).containsOnlyKeys("other");
  }

  @Test
  void noRemovalIsLostWhileTheStoreComesAndGoes() {
    RedCache<String, String> cache = open();
    Map<String, String> all = new HashMap<>();
    IntStream.range(0, 2_000).forEach(i -> all.put("k" + i, "v"));
    shared.putAll(all);

    Call<Boolean> remover =
        Call.run(
            () ->
                all.keySet()
                    .forEach(
                        key -> {
                          cache.remove(key);
                          assertThat(cache.containsKey(key)).isFalse();
                        }));
    for (int i = 0; i < 2_000 && !remover.isDone(); i++) {
      beginOutage(cache);
      store.comeBack();
      node.probeIfDue();
    }
    remover.result();
    node.probeIfDue();

    assertThat(Operation.contents(shared)).containsOnlyKeys("k", "other");
  }

  @Test
  void aReplayThatIsCutOffIsTakenUpAgain() {
    RedCache<String, String> cache = open();
    beginOutage(cache);
    cache.remove("k");
    store.comeBack();
    store.afterNext("writeAll", store::goDown);
    node.probe();
    assertThat(node.outages.isOn()).isTrue();
    shared.put("k", "as if the removal had been lost");

    endOutage();

    assertThat(shared.containsKey("k")).isFalse();
  }

  @Test
  void aLockedKeyPutsOffTheEndOfTheOutage() {
    RedCache<String, String> cache = open();
    beginOutage(cache);
    cache.remove("k");
    store.comeBack();

    shared.invoke("k", (entry, none) -> Call.run(node::probe).result());

    assertThat(cache.containsKey("k")).isFalse();
    assertThat(node.outages.isOn()).isTrue();
    endOutage();
    assertThat(shared.containsKey("k")).isFalse();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aPutThatTheOutageOvertookStillHasItsKeyRemoved(boolean writesThrough) {
    RedCacheConfiguration<String, String> full = configuration().setProtection(Protection.FULL);
    RedCache<String, String> cache = open(writesThrough ? writer.behind(full) : full);
    assertThat(cache.get("cold")).isNull();
    Call.run(() -> beginOutage(cache)).result();
    Call.run(() -> shared.put("cold", "theirs")).result();

    cache.put("cold", "ours");

    endOutage();
    assertThat(shared.containsKey("cold")).isFalse();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aProcessorThatLosesTheStoreThrowsAndOnlyAWritersKeyIsRemoved(boolean writesThrough) {
    RedCache<String, String> cache =
        open(writesThrough ? writer.behind(configuration()) : configuration());

    assertThatThrownBy(
            () ->
                cache.invoke(
                    "k",
                    (entry, none) -> {
                      store.goDown();
                      entry.setValue("new");
                      return null;
                    }))
        .isInstanceOf(StoreUnreachableException.class);

    endOutage();
    assertThat(shared.get("k")).isEqualTo(writesThrough ? null : Values.OLD);
  }

  @Test
  void aDroppedPutIsOwedAgainIfItsKeyWasReplayedDuringItsWriter() {
    RedCache<String, String> cache =
        open(writer.behind(configuration().setProtection(Protection.FULL)));
    assertThat(cache.get("cold")).isNull();
    Call.run(
            () -> {
              beginOutage(cache);
              cache.remove("k");
            })
        .result();
    Runnable replayAllButALockedKey =
        () -> {
          store.comeBack();
          shared.invoke("k", (entry, none) -> Call.run(node::probe).result());
          shared.put("cold", "read before the writer's commit");
        };
    writer.afterEachChange(() -> Call.run(replayAllButALockedKey).result());

    cache.put("cold", "ours");

    endOutage();
    assertThat(shared.containsKey("cold")).isFalse();
  }

  @Test
  void anExpiryBecomesARemoval() {
    RedCache<String, String> cache = open();
    beginOutage(cache);

    cache.expire("k");

    endOutage();
    assertThat(Operation.contents(shared)).containsOnlyKeys("other");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aTagIsRemovedHereAtOnceAndInTheStoreAfterwards(boolean removes) {
    RedCache<String, String> cache = open();
    EntrySettings tagged = EntrySettings.defaults().withTags("t");
    cache.put("tagged", "v", tagged);
    cache.put("tagged otherwise", "v", EntrySettings.defaults().withTags("u"));
    beginOutage(cache);
    cache.put("here", "first", tagged);
    assertThat(cache.get("here")).isEqualTo("first");

    if (removes) {
      cache.removeTagged("t");
    } else {
      cache.expireTagged("t");
    }

    assertThat(cache.get("here", key -> "second", tagged)).isEqualTo("second");
    assertThat(cache.get("here")).isEqualTo("second");
    endOutage();
    assertThat(cache.get("tagged")).isNull();
    assertThat(cache.get("tagged otherwise")).isEqualTo("v");
    assertThat(Operation.contents(shared)).containsOnlyKeys("k", "other", "tagged otherwise");
  }

  @Test
  void pastTheBoundOnTagsTheCacheIsCleared() {
    RedCache<String, String> cache = open();
    beginOutage(cache);

    IntStream.rangeClosed(0, OwedRemovals.MOST_TAGS).forEach(i -> cache.removeTagged("t" + i));

    endOutage();
    assertThat(shared).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"endLeases", "removeUnreadableKeys", "keysToRemove", "lockAll"})
  void emptyingTheCacheKeyByKeySurvivesAnOutageAtAnyStep(String step) {
    RedCache<String, String> cache = open(writer.behind(configuration()));
    IntStream.range(0, 1_500).forEach(i -> shared.put("k" + i, "more than one batch"));
    store.afterNext(step, store::goDown);

    cache.removeAll();

    endOutage();
    assertThat(Operation.contents(shared)).isEmpty();
  }

  @Test
  void aListenerHearsThisNodesChangesToTheStandIn() {
    RedCache<String, String> cache = open();
    List<String> heard = new CopyOnWriteArrayList<>();
    CacheEntryCreatedListener<String, String> listener =
        events -> events.forEach(event -> heard.add(event.getKey()));
    cache.registerCacheEntryListener(
        new MutableCacheEntryListenerConfiguration<>(() -> listener, null, false, true));
    beginOutage(cache);

    assertThat(cache.get("k", key -> "loaded")).isEqualTo("loaded");

    assertThat(heard).containsExactly("k");
    endOutage();
    assertThat(Operation.contents(shared))
        .as("such a load is owed, as a put is")
        .containsOnlyKeys("other");
  }

  @Test
  void theStandInLocksKeysThatCompareByIdentity() {
    Codecs codecs = new Codecs(new Properties(), getClass().getClassLoader());
    StandIn<byte[], String> standIn =
        new StandIn<>(
            new SharedCache<>(
                "arrays",
                new RedCacheConfiguration<>(),
                codecs.keys("arrays", byte[].class),
                codecs.values("arrays", String.class),
                store.clock::nanoTime,
                Runnable::run,
                () -> fail("It opens no store")),
            node.outages.context());
    byte[] key = {1};

    Map<byte[], Slot> slots = standIn.lockAll(List.of(key));

    assertThat(slots.get(key)).isNotNull();
    slots.values().forEach(Slot::close);
    standIn.close();
  }
}
