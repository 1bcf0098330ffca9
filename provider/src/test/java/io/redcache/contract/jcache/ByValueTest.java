package io.redcache.contract.jcache;

import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.NEW;
import static io.redcache.testing.Values.OLD;
import static io.redcache.testing.Values.WRITTEN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redcache.RedCache;
import io.redcache.RedCacheConfiguration;
import io.redcache.testing.Backend;
import io.redcache.testing.Backend.Feature;
import io.redcache.testing.Box;
import io.redcache.testing.Caches;
import io.redcache.testing.Call;
import io.redcache.testing.ContractFixture;
import io.redcache.testing.Gate;
import io.redcache.testing.Listener;
import io.redcache.testing.Operation;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import javax.cache.Cache;
import javax.cache.CacheException;
import javax.cache.configuration.MutableConfiguration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A cache that stores by value shares no object with its callers. */
class ByValueTest extends ContractFixture {
  /** Every key and value that a call took or returned. */
  private final Queue<Object> handled = new ConcurrentLinkedQueue<>();

  private RedCache<Object, Object> objects;

  @BeforeEach
  void openForObjects() {
    objects = caches.create(new RedCacheConfiguration<>().setTimeSource(clock));
  }

  @Test
  void changingWhatAWriteTookDoesNotChangeTheCache() {
    objects.put(box(1), box(0));
    objects.putAll(Map.of(box(2), box(0)));
    objects.putIfAbsent(box(3), box(0));
    objects.getAndPut(box(4), box(0));
    handled.add(objects.get(box(5), key -> box(0)));
    handled.addAll(objects.getAll(Set.of(box(6)), keys -> Map.of(box(6), box(0))).values());
    handled.add(objects.getAsync(box(7), key -> CompletableFuture.completedFuture(box(0))).join());
    IntStream.rangeClosed(8, 11).forEach(key -> objects.put(box(key), box(9)));
    objects.replace(box(8), box(0));
    objects.replace(box(9), box(9), box(0));
    objects.getAndReplace(box(10), box(0));
    objects.invoke(
        box(11),
        (entry, none) -> {
          entry.setValue(box(0));
          return handled.add(entry.getValue());
        });

    assertUnchangedByChangesToWhatWasHandled(11);
  }

  @Test
  void changingWhatAReadOrAnEventGaveDoesNotChangeTheCache() {
    objects.registerCacheEntryListener(
        new Listener<>(event -> Collections.addAll(handled, event.getKey(), event.getValue()))
            .synchronous());
    objects.put(box(1), box(0));

    handled.add(objects.get(box(1)));
    handled.add(objects.get(box(1), key -> null));
    handled.add(objects.getAsync(box(1)).join());
    objects.getAll(Set.of(box(1))).forEach((key, value) -> Collections.addAll(handled, key, value));
    objects.forEach(entry -> Collections.addAll(handled, entry.getKey(), entry.getValue()));
    objects.invoke(
        box(1), (entry, none) -> Collections.addAll(handled, entry.getKey(), entry.getValue()));

    assertUnchangedByChangesToWhatWasHandled(1);
  }

  @Test
  void callersThatShareALoadGetObjectsOfTheirOwn() {
    Gate gate = source.holdNextLoad();
    Callable<Object> read = () -> objects.get(KEY, key -> new Box(source.load(KEY).length()));
    Call<Object> loader = Call.start(read);
    gate.awaitArrival();
    var waiters = Call.startBlocked(2, read);

    ((Box) finish(loader)).set(-1);
    ((Box) waiters.get(0).result()).set(-2);

    assertThat(loader.result()).isEqualTo(new Box(-1));
    assertThat(waiters.get(1).result()).isEqualTo(new Box(NEW.length()));
  }

  @Test
  void anImmutableCollectionOfMutableThingsIsCopied() {
    objects.put(KEY, List.of(box(0)));

    changeWhatWasHandled();

    assertThat(objects.get(KEY)).isEqualTo(List.of(box(0)));
  }

  @Test
  void aClassThatOnlyTheManagersLoaderKnowsIsReadBack() throws Exception {
    Class<?> foreign = new PrivateLoader().define(Box.class);
    try (Caches elsewhere = new Caches(foreign.getClassLoader())) {
      Cache<String, Object> other = elsewhere.create(new MutableConfiguration<>());

      other.put(KEY, foreign.getConstructor(int.class).newInstance(1));

      assertThat(other.get(KEY)).isInstanceOf(foreign).isNotInstanceOf(Box.class);
    }
  }

  @Test
  void aValueThatCannotBeCopiedIsRefusedWithTheRemedyAndChangesNothing() {
    objects.put(KEY, OLD);
    Object value = new ArrayList<>(List.of(Optional.empty()));
    List<Runnable> writes =
        List.of(
            () -> objects.put(KEY, value),
            () -> objects.put(value, WRITTEN),
            () -> objects.putAll(new TreeMap<>(Map.of("a", WRITTEN, KEY, value))),
            () -> objects.getAndReplace(KEY, value),
            () -> objects.get("a", key -> value));

    for (Runnable write : writes) {
      var refusal = assertThatThrownBy(write::run).isInstanceOf(CacheException.class);
      refusal.hasMessageContaining("java.util.Optional");
      if (Backend.CURRENT.supports(Feature.STORE_BY_REFERENCE)) {
        refusal.hasMessageContaining("setStoreByValue(false)");
      }
    }
    assertThat(Operation.contents(objects)).isEqualTo(Map.of(KEY, OLD));
    assertThat(objects.get("a", key -> NEW)).isEqualTo(NEW);
  }

  @Test
  void equalKeysMatchEvenIfTheirSerializedFormsDiffer() {
    assumeSupported(Feature.KEYS_MATCH_BY_EQUALS);
    objects.put(new ArrayList<>(List.of("a", "b")), OLD);

    assertThat(objects.get(List.of("a", "b"))).isEqualTo(OLD);
  }

  @Test
  void storingByReferenceKeepsTheObjectItself() {
    assumeSupported(Feature.STORE_BY_REFERENCE);
    objects = caches.create(new MutableConfiguration<>().setStoreByValue(false));
    Object value = new Object();

    objects.put(KEY, value);

    assertThat(objects.get(KEY)).isSameAs(value);
  }

  private Box box(int content) {
    Box box = new Box(content);
    handled.add(box);
    return box;
  }

  private void changeWhatWasHandled() {
    handled.forEach(box -> ((Box) box).set(-1));
  }

  private void assertUnchangedByChangesToWhatWasHandled(int keys) {
    changeWhatWasHandled();

    assertThat(Operation.contents(objects)).hasSize(keys);
    for (int key = 1; key <= keys; key++) {
      assertThat(objects.get(new Box(key))).as("key %s", key).isEqualTo(new Box(0));
    }
  }

  /** Defines its own copy of a class, as a web application's loader would. */
  private static final class PrivateLoader extends ClassLoader {
    PrivateLoader() {
      super(ByValueTest.class.getClassLoader());
    }

    Class<?> define(Class<?> type) throws IOException {
      try (InputStream in = type.getResourceAsStream(type.getSimpleName() + ".class")) {
        byte[] bytes = in.readAllBytes();
        return defineClass(type.getName(), bytes, 0, bytes.length);
      }
    }
  }
}
