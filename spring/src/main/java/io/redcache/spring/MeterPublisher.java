package io.redcache.spring;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.redcache.RedCache;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ContextRefreshedEvent;

/**
 * Binds meters to every cache. Boot binds only those that exist at start-up, and most are created
 * by their first call.
 */
final class MeterPublisher implements MeterBinder, ApplicationListener<ContextRefreshedEvent> {
  private final SpringCacheManager cacheManager;
  private final List<Binding> bindings = new CopyOnWriteArrayList<>();

  private record Binding(MeterRegistry registry, Set<String> cacheNames) {}

  MeterPublisher(SpringCacheManager cacheManager) {
    this.cacheManager = cacheManager;
    cacheManager.observe(this::publish);
  }

  @Override
  public void bindTo(MeterRegistry registry) {
    bindings.add(new Binding(registry, ConcurrentHashMap.newKeySet()));
    cacheManager.redCaches().forEach(this::publish);
  }

  /** Finds the caches that Hibernate and other beans created after the registry. */
  @Override
  public void onApplicationEvent(ContextRefreshedEvent event) {
    cacheManager.redCaches().forEach(this::publish);
  }

  private void publish(RedCache<?, ?> cache) {
    for (Binding binding : bindings) {
      if (binding.cacheNames().add(cache.getName())) {
        new CacheMeters(cache).bindTo(binding.registry());
      }
    }
  }
}
