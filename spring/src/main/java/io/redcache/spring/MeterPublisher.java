package io.redcache.spring;

import static java.util.concurrent.TimeUnit.MINUTES;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.redcache.RedCache;
import io.redcache.RedCachingProvider;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ContextRefreshedEvent;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/**
 * Binds meters to every cache. Boot binds only those that exist at start-up, and most are created
 * by their first call.
 */
final class MeterPublisher
    implements MeterBinder, ApplicationListener<ContextRefreshedEvent>, DisposableBean {
  private final SpringCacheManager cacheManager;
  private final List<Binding> bindings = new CopyOnWriteArrayList<>();

  /** Micrometer holds what it measures weakly, so this keeps it. */
  private final Map<String, MeteredCache> caches = new ConcurrentHashMap<>();

  /** Asks a shared store for sizes. It queues at most one task for each cache. */
  private final ThreadPoolExecutor sizing;

  private record Binding(MeterRegistry registry, Set<String> cacheNames) {}

  MeterPublisher(SpringCacheManager cacheManager) {
    this.cacheManager = cacheManager;
    CustomizableThreadFactory threads = new CustomizableThreadFactory("redcache-meters-");
    threads.setDaemon(true);
    sizing =
        new ThreadPoolExecutor(
            0,
            1,
            1,
            MINUTES,
            new LinkedBlockingQueue<>(),
            threads,
            new ThreadPoolExecutor.DiscardPolicy());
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

  @Override
  public void destroy() {
    sizing.shutdownNow();
  }

  private void publish(RedCache<?, ?> cache) {
    boolean local = cache.getCacheManager().getCachingProvider() instanceof RedCachingProvider;
    MeteredCache metered =
        caches.computeIfAbsent(
            cache.getName(), name -> new MeteredCache(cache, local ? Runnable::run : sizing));
    metered.follow(cache);
    for (Binding binding : bindings) {
      if (binding.cacheNames().add(cache.getName())) {
        new CacheMeters(metered).bindTo(binding.registry());
      }
    }
  }
}
