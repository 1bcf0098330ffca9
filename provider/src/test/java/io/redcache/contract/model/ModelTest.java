package io.redcache.contract.model;

import static io.redcache.RefreshMode.ADAPTIVE;
import static io.redcache.RefreshMode.BUSY_LOCK;
import static io.redcache.RefreshMode.CLASSIC_RED;
import static io.redcache.RefreshMode.OFF;
import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Values.NEW;
import static io.redcache.testing.Values.OLD;
import static java.time.Duration.ofSeconds;
import static javax.cache.event.EventType.EXPIRED;
import static net.jqwik.api.EdgeCasesMode.NONE;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.RefreshMode;
import io.redcache.contract.model.KeyModel.Answer;
import io.redcache.contract.model.KeyModel.Restart;
import io.redcache.testing.CacheFixture;
import io.redcache.testing.Call;
import io.redcache.testing.Listener;
import io.redcache.testing.Operation;
import io.redcache.testing.Policy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Predicate;
import javax.cache.configuration.Factory;
import javax.cache.event.CacheEntryEvent;
import javax.cache.event.EventType;
import javax.cache.expiry.AccessedExpiryPolicy;
import javax.cache.expiry.CreatedExpiryPolicy;
import javax.cache.expiry.ExpiryPolicy;
import javax.cache.expiry.ModifiedExpiryPolicy;
import javax.cache.integration.CacheLoaderException;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tag;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.AfterTry;

/** In random histories, every result and every event is the one that {@link KeyModel} gives. */
@Tag("contract")
class ModelTest extends CacheFixture {
  private static final int TRIES = 150;

  private final List<ExecutorService> callers =
      List.of(Executors.newSingleThreadExecutor(), Executors.newSingleThreadExecutor());
  private final Map<String, KeyModel> models = new HashMap<>();

  record Scenario(Restart restart, int maxStale, List<Step> history) {}

  @Provide
  Arbitrary<Scenario> scenarios() {
    var restarts = Arbitraries.of(Restart.NOTHING, Restart.NOTHING, Restart.UPDATE, Restart.ACCESS);
    return Combinators.combine(restarts, Arbitraries.of(0, 30, 100), Step.histories())
        .as(Scenario::new);
  }

  @Property(tries = TRIES, edgeCases = NONE)
  void redFollowsTheModel(@ForAll("scenarios") Scenario scenario) {
    check(RED, scenario);
  }

  @Property(tries = TRIES, edgeCases = NONE)
  void busyLockFollowsTheModel(@ForAll("scenarios") Scenario scenario) {
    check(BUSY_LOCK, scenario);
  }

  @Property(tries = TRIES, edgeCases = NONE)
  void adaptiveFollowsTheModel(@ForAll("scenarios") Scenario scenario) {
    check(ADAPTIVE, scenario);
  }

  @Property(tries = TRIES, edgeCases = NONE)
  void classicRedFollowsTheModel(@ForAll("scenarios") Scenario scenario) {
    check(CLASSIC_RED, scenario);
  }

  @Property(tries = TRIES, edgeCases = NONE)
  void offFollowsTheModel(@ForAll("scenarios") Scenario scenario) {
    check(OFF, scenario);
  }

  @AfterTry
  void destroyTheCache() {
    caches.manager().destroyCache(cache.getName());
  }

  @AfterProperty
  void stopTheCallers() {
    callers.forEach(ExecutorService::shutdown);
    closeEverything();
  }

  private void check(RefreshMode mode, Scenario scenario) {
    int maxStale = mode == OFF ? 0 : scenario.maxStale();
    // The model's window is fixed, as the cache's is once a threshold is set.
    open(
        (mode == RED ? config(mode).setDropThreshold(0.75) : config(mode))
            .setExpiryPolicyFactory(policy(scenario.restart()))
            .setMaxStale(ofSeconds(maxStale))
            .setLeaseTimeout(ofSeconds(KeyModel.LEASE)));
    Step.KEYS.forEach(
        key -> models.put(key, new KeyModel(mode, scenario.restart(), maxStale, clock)));
    Queue<CacheEntryEvent<?, ?>> heard = new ConcurrentLinkedQueue<>();
    cache.registerCacheEntryListener(new Listener<String, String>(heard::add).synchronous());

    scenario.history().forEach(this::take);

    // A clear is silent, so an expired entry is heard of only if it was reclaimed before it.
    boolean cleared =
        scenario.history().stream()
            .anyMatch(step -> step instanceof Step.Apply it && it.operation() == Operation.CLEAR);
    Predicate<EventType> certain = type -> type != EXPIRED || !cleared;
    models.forEach(
        (key, model) -> {
          cache.remove(key);
          model.remove();
          assertThat(
                  heard.stream()
                      .filter(it -> it.getKey().equals(key))
                      .map(CacheEntryEvent::getEventType)
                      .filter(certain))
              .as("the events of %s", key)
              .containsExactlyElementsOf(model.events.stream().filter(certain).toList());
        });
  }

  private void take(Step step) {
    if (step instanceof Step.Get get) {
      get(get);
    } else if (step instanceof Step.Load load) {
      load(load);
    } else if (step instanceof Step.Apply apply) {
      apply(apply);
    } else if (step instanceof Step.PutOld put) {
      Call.resultOf(callers.get(put.caller()).submit(() -> cache.put(put.key(), OLD)));
      models.get(put.key()).put(OLD);
    } else if (step instanceof Step.Wait wait) {
      clock.advance(wait.seconds());
      if (wait.cleanUp()) {
        cache.cleanUp();
      }
    }
    models.forEach(
        (key, model) ->
            assertThat(cache.containsKey(key))
                .as("%s after %s", key, step)
                .isEqualTo(model.live() != null));
  }

  private void get(Step.Get step) {
    draw = step.draw();
    String key = step.key();
    String actual =
        as(step.caller(), () -> step.bulk() ? cache.getAll(Set.of(key)).get(key) : cache.get(key));

    assertThat(actual)
        .as("%s", step)
        .isEqualTo(models.get(key).get(step.caller(), draw, actual == null));
  }

  private void load(Step.Load step) {
    draw = step.draw();
    switch (step.outcome()) {
      case VALUE -> source.answers(NEW);
      case NOTHING -> source.answers(null);
      case FAILURE -> source.fails();
    }
    int loads = source.loads();
    Answer actual;
    try {
      String value = as(step.caller(), () -> step.how().from(cache, source, step.key()));
      actual = new Answer(value, source.loads() > loads, false);
    } catch (CacheLoaderException e) {
      actual = new Answer(null, source.loads() > loads, true);
    }

    assertThat(actual)
        .as("%s", step)
        .isEqualTo(
            models.get(step.key()).load(step.caller(), step.outcome(), draw, actual.loaded()));
  }

  private void apply(Step.Apply step) {
    Operation operation = step.operation();
    Object actual = as(step.caller(), () -> operation.on(cache, step.key()));

    boolean everyKey =
        Set.of(Operation.ITERATE, Operation.REMOVE_ALL, Operation.CLEAR).contains(operation);
    models.forEach(
        (key, model) -> {
          if (key.equals(step.key())) {
            assertThat(actual).as("%s", step).isEqualTo(model.apply(step.caller(), operation));
          } else if (everyKey) {
            model.apply(step.caller(), operation);
          }
        });
  }

  private <T> T as(int caller, Callable<T> call) {
    return Call.resultOf(callers.get(caller).submit(call));
  }

  private static Factory<ExpiryPolicy> policy(Restart restart) {
    var lifetime = Policy.seconds(KeyModel.LIFETIME);
    return switch (restart) {
      case NOTHING -> CreatedExpiryPolicy.factoryOf(lifetime);
      case UPDATE -> ModifiedExpiryPolicy.factoryOf(lifetime);
      case ACCESS -> AccessedExpiryPolicy.factoryOf(lifetime);
    };
  }
}
