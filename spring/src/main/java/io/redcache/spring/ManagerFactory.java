package io.redcache.spring;

import io.redcache.RedCachingProvider;
import io.redcache.internal.settings.ManagerUri;
import io.redcache.internal.settings.Settings;
import io.redcache.spring.internal.StarterKeys;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import javax.cache.CacheException;
import javax.cache.CacheManager;
import javax.cache.spi.CachingProvider;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;

/**
 * Chooses the store, and opens the application's JCache manager.
 *
 * <p>Each context gets a provider of its own. Contexts that shared one, as cached test contexts
 * would, would also share the first one's settings and close each other's caches.
 */
final class ManagerFactory {
  private static final String CONFIG = "spring.cache.jcache.config";
  private static final String CLUSTER_FILE = "redcache.cluster.file";
  private static final String GIVEN_INSTANCE = "hazelcast.instance.itself";
  private static final List<String> CLUSTER_KEYS =
      List.of(
          "redcache.cluster.name",
          "redcache.cluster.addresses",
          CLUSTER_FILE,
          GIVEN_INSTANCE,
          "hazelcast.instance.name");
  private static final String REDIS_URI = "redcache.redis.uri";

  private final ConfigurableApplicationContext context;
  private final ClassLoader classLoader;
  private final URI uri;

  /** What the manager is given. Keys that are added here rank below Spring's property sources. */
  private final Properties properties;

  /** The winning value of each key, from the settings files too. */
  private final Properties everySource;

  ManagerFactory(ConfigurableApplicationContext context) {
    this.context = context;
    classLoader = Objects.requireNonNull(context.getClassLoader());
    uri = managerUri(context);
    properties = EnvironmentSettings.read(context.getEnvironment(), classLoader);
    BootCustomizers.customize(context, properties);
    everySource = Settings.load(uri, classLoader, properties).storeProperties();
  }

  static String namedProvider(Environment environment) {
    return environment.getProperty("spring.cache.jcache.provider", "").strip();
  }

  CacheManager open() {
    refuseMisplacedTransactionKey();
    StoreKind store = chooseStore();
    switch (store) {
      // As with Boot's other in-process caches, a cached method's result need not be serializable.
      case LOCAL -> fillIn("redcache.defaults.store-by-value", "false");
      case HAZELCAST -> reuseHazelcastBean();
      case REDIS -> copySpringDataConnection();
    }
    if (store != StoreKind.LOCAL && AutoConfigurationPackages.has(context)) {
      fillIn(
          "redcache.codec.json.packages", String.join(",", AutoConfigurationPackages.get(context)));
    }
    if (ClassUtils.isPresent("io.micrometer.core.instrument.MeterRegistry", classLoader)) {
      fillIn("redcache.defaults.statistics", "true");
    }
    CachingProvider provider = store.newProvider(classLoader);
    return provider.getCacheManager(hasOwnUri(context) ? uri : null, classLoader, properties);
  }

  /** Spring's manager reads this key from the environment, and would miss it anywhere else. */
  private void refuseMisplacedTransactionKey() {
    String key = StarterKeys.TRANSACTION_AWARE.name();
    if (StarterKeys.TRANSACTION_AWARE.get(everySource)
        && !Binder.get(context.getEnvironment()).bind(key, Boolean.class).isBound()) {
      throw new CacheException(
          key + " is read only from Spring's property sources; move it to application.yml");
    }
  }

  private StoreKind chooseStore() {
    String named = namedProvider(context.getEnvironment());
    if (!named.isEmpty()) {
      return StoreKind.ofProvider(named).require(classLoader, "spring.cache.jcache.provider");
    }
    Optional<String> cluster = whatNamesACluster();
    Optional<String> redis = whatNamesRedis();
    if (cluster.isPresent() && redis.isPresent()) {
      throw new CacheException(
          "%s asks for Hazelcast and %s for Redis; keep one, or choose with spring.cache.jcache.provider"
              .formatted(cluster.get(), redis.get()));
    }
    return redis
        .map(key -> StoreKind.REDIS.require(classLoader, key))
        .or(() -> cluster.map(key -> StoreKind.HAZELCAST.require(classLoader, key)))
        .orElseGet(
            () ->
                StoreKind.HAZELCAST.isPresent(classLoader) && HazelcastBean.of(context).isPresent()
                    ? StoreKind.HAZELCAST
                    : StoreKind.LOCAL);
  }

  private Optional<String> whatNamesACluster() {
    return ManagerUri.isHazelcastFile(uri)
        ? Optional.of("The XML or YAML file in " + CONFIG)
        : CLUSTER_KEYS.stream().filter(everySource::containsKey).findFirst();
  }

  private Optional<String> whatNamesRedis() {
    return StarterKeys.USE_SPRING_DATA.get(everySource)
        ? Optional.of(StarterKeys.USE_SPRING_DATA.name())
        : Optional.of(REDIS_URI).filter(everySource::containsKey);
  }

  /** Hands over the application's instance, unless the settings name some other cluster. */
  private void reuseHazelcastBean() {
    if (whatNamesACluster().isEmpty()) {
      HazelcastBean.of(context).ifPresent(bean -> properties.put(GIVEN_INSTANCE, bean));
      return;
    }
    String file =
        ManagerUri.isHazelcastFile(uri) ? uri.toString() : everySource.getProperty(CLUSTER_FILE);
    if (file != null) {
      HazelcastBean.startedByBootFrom(file.strip(), context)
          .ifPresent(bean -> properties.put("io.redcache.hazelcast.instanceOfFile", bean));
    }
  }

  private void copySpringDataConnection() {
    if (!StarterKeys.USE_SPRING_DATA.get(everySource)) {
      return;
    }
    String key = StarterKeys.USE_SPRING_DATA.name();
    if (everySource.containsKey(REDIS_URI)) {
      throw new CacheException(
          "Redis is named by " + REDIS_URI + " and by " + key + "; keep only one");
    }
    if (!ClassUtils.isPresent(
        "org.springframework.data.redis.connection.RedisConnectionFactory", classLoader)) {
      throw new CacheException(
          key
              + " needs the dependency spring-boot-starter-data-redis; add it, or set "
              + REDIS_URI);
    }
    SpringDataConnection.settings(context).forEach(this::fillIn);
  }

  /** Sets a default of the starter's own, which every source overrides. */
  private void fillIn(String key, Object value) {
    if (!everySource.containsKey(key) && !value.equals("")) {
      properties.put(key, value);
    }
  }

  private static boolean hasOwnUri(ApplicationContext context) {
    return !context.getEnvironment().getProperty(CONFIG, "").isBlank();
  }

  private static URI managerUri(ApplicationContext context) {
    if (!hasOwnUri(context)) {
      return new RedCachingProvider().getDefaultURI();
    }
    String location = context.getEnvironment().getRequiredProperty(CONFIG).strip();
    try {
      return context.getResource(location).getURI();
    } catch (IOException e) {
      throw new CacheException(CONFIG + ": cannot find " + location, e);
    }
  }
}
