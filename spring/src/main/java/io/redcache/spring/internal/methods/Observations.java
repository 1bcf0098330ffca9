package io.redcache.spring.internal.methods;

import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.redcache.RedCache;
import io.redcache.internal.context.LoadObserver.Activity;
import io.redcache.internal.context.LoadObserver.Span;
import io.redcache.internal.jcache.FrameworkCache;
import io.redcache.spring.internal.cache.MethodFailure;
import io.redcache.spring.internal.cache.SpringCache;
import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reports loads, and waits for another caller's load, as Micrometer observations. */
public final class Observations {
  private final ObservationRegistry registry;
  private final @Nullable Observation parent;

  public Observations(ObservationRegistry registry) {
    this(registry, null);
  }

  private Observations(ObservationRegistry registry, @Nullable Observation parent) {
    this.registry = registry;
    this.parent = parent;
  }

  /** Observes a cache's waits, and the loads that it runs itself. */
  public void observe(RedCache<?, ?> cache) {
    if (registry != ObservationRegistry.NOOP) {
      cache.unwrap(FrameworkCache.class).observe(activity -> start(activity, cache.getName()));
    }
  }

  /** Starts to observe the call of a method that answers a miss, if there is one. */
  Span load(@Nullable SpringCache missed) {
    return missed == null ? Span.NONE : start(Activity.LOAD, missed.getName());
  }

  /** Returns observations that belong to this thread's current one, wherever they start. */
  Observations ofThisThread() {
    return new Observations(registry, registry.getCurrentObservation());
  }

  private Span start(Activity activity, String cacheName) {
    if (registry.isNoop()) {
      return Span.NONE;
    }
    String verb = activity.name().toLowerCase(Locale.ROOT);
    Observation observation =
        Observation.createNotStarted("redcache." + verb, registry)
            .contextualName("cache " + verb + " " + cacheName)
            .lowCardinalityKeyValue("cache", cacheName);
    return new Observed(
        (parent == null ? observation : observation.parentObservation(parent)).start());
  }

  private record Observed(Observation observation) implements Span {
    @Override
    public <T> T around(Supplier<T> loader) {
      Observation.Scope scope = observation.openScope();
      try (scope) {
        return loader.get();
      }
    }

    @Override
    public void end(@Nullable Throwable failure) {
      if (failure != null) {
        observation.error(MethodFailure.root(failure));
      }
      observation.stop();
    }
  }
}
