package io.redcache.spring;

import io.redcache.RedCachingProvider;
import io.redcache.internal.settings.ClusterKey;
import io.redcache.internal.settings.ManagerUri;
import io.redcache.internal.settings.Settings;
import java.io.IOException;
import java.net.URI;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;
import javax.cache.CacheException;
import javax.cache.CacheManager;
import javax.cache.spi.CachingProvider;
import org.springframework.beans.BeanUtils;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;

/**
 * Chooses between the local provider and the cluster, and opens the application's JCache manager.
 *
 * <p>Each context gets a provider of its own. Contexts that shared one, as cached test contexts
 * would, would also share the first one's settings and close each other's caches.
 */
final class ManagerFactory {
  private static final String DISTRIBUTED = "io.redcache.hazelcast.DistributedRedCachingProvider";

  private final ConfigurableApplicationContext context;
  private final ClassLoader classLoader;

  ManagerFactory(ConfigurableApplicationContext context) {
    this.context = context;
    this.classLoader = Objects.requireNonNull(context.getClassLoader());
  }

  static String namedProvider(Environment environment) {
    return environment.getProperty("spring.cache.jcache.provider", "").strip();
  }

  CacheManager open() {
    CachingProvider local = new RedCachingProvider();
    String location = context.getEnvironment().getProperty("spring.cache.jcache.config", "");
    URI uri = location.isBlank() ? local.getDefaultURI() : uriOf(location.strip());
    Properties properties = EnvironmentSettings.read(context.getEnvironment());
    BootCustomizers.customize(context, properties);
    Properties everySource = Settings.load(uri, classLoader, properties).storeProperties();
    boolean clustered = chooseCluster(uri, everySource, properties);

    // The starter's own defaults, which every source overrides.
    if (isPresent("io.micrometer.core.instrument.MeterRegistry")) {
      fillIn("redcache.defaults.statistics", "true", everySource, properties);
    }
    if (!clustered) {
      // As with Boot's other in-process caches, a cached method's result need not be serializable.
      fillIn("redcache.defaults.store-by-value", "false", everySource, properties);
    }
    CachingProvider provider =
        clustered ? (CachingProvider) BeanUtils.instantiateClass(load(DISTRIBUTED)) : local;
    return provider.getCacheManager(location.isBlank() ? null : uri, classLoader, properties);
  }

  /** Also hands over the application's own Hazelcast instance, if that is the cluster to use. */
  private boolean chooseCluster(URI uri, Properties everySource, Properties properties) {
    String named = namedProvider(context.getEnvironment());
    if (named.equals(RedCachingProvider.class.getName())) {
      return false;
    }
    if (!named.isEmpty() && !named.equals(DISTRIBUTED)) {
      throw new CacheException(
          "spring.cache.jcache.provider: expected %s or %s, but it is %s"
              .formatted(RedCachingProvider.class.getName(), DISTRIBUTED, named));
    }
    boolean described =
        Stream.of(ClusterKey.NAME, ClusterKey.ADDRESSES, ClusterKey.FILE)
                .anyMatch(key -> key.find(everySource).isPresent())
            || ManagerUri.isHazelcastFile(uri);
    if (!isPresent(DISTRIBUTED)) {
      if (described || !named.isEmpty()) {
        throw new CacheException(
            "redcache.cluster.*, spring.cache.jcache.provider or an XML or YAML file in"
                + " spring.cache.jcache.config asks for a Hazelcast cluster; remove it, or add the"
                + " dependency io.redcache:redcache-hazelcast");
      }
      return false;
    }
    if (described) {
      return true;
    }
    Optional<?> instance =
        Optional.ofNullable(
            context.getBeanProvider(load("com.hazelcast.core.HazelcastInstance")).getIfAvailable());
    instance.ifPresent(hazelcast -> properties.put("hazelcast.instance.itself", hazelcast));
    return instance.isPresent() || !named.isEmpty();
  }

  private URI uriOf(String location) {
    try {
      return context.getResource(location).getURI();
    } catch (IOException e) {
      throw new CacheException("spring.cache.jcache.config: cannot find " + location, e);
    }
  }

  private static void fillIn(String key, String value, Properties chosen, Properties target) {
    if (!chosen.containsKey(key)) {
      target.setProperty(key, value);
    }
  }

  private boolean isPresent(String className) {
    return ClassUtils.isPresent(className, classLoader);
  }

  private Class<?> load(String className) {
    return ClassUtils.resolveClassName(className, classLoader);
  }
}
