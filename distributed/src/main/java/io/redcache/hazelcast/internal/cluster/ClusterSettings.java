package io.redcache.hazelcast.internal.cluster;

import static io.redcache.hazelcast.internal.cluster.ClusterKeys.ADDRESSES;
import static io.redcache.hazelcast.internal.cluster.ClusterKeys.FILE;
import static io.redcache.hazelcast.internal.cluster.ClusterKeys.NAME;
import static io.redcache.hazelcast.internal.cluster.ClusterKeys.TIMEOUT;

import io.redcache.internal.settings.ManagerUri;
import io.redcache.internal.store.StoreFactory;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.cache.CacheException;

/**
 * Which cluster a manager's settings name.
 *
 * @param timeout how long the cluster may stay silent before a call fails
 */
public record ClusterSettings(Target target, Duration timeout) {
  /** The default where caches can do without the cluster, and should soon notice that they must. */
  private static final Duration EAGER_TIMEOUT = Duration.ofSeconds(3);

  private static final Pattern ADDRESS =
      Pattern.compile("(?:[\\w.-]+|\\[[\\w:.%]+\\])(?::(\\d{1,5}))?");
  private static final int HIGHEST_PORT = 65_535;

  public static ClusterSettings read(StoreFactory.Context context) {
    return read(
        context.uri(), context.classLoader(), context.properties(), context.expectsOutages());
  }

  static ClusterSettings read(
      URI uri, ClassLoader classLoader, Properties properties, boolean eager) {
    Duration timeout =
        eager ? TIMEOUT.find(properties).orElse(EAGER_TIMEOUT) : TIMEOUT.get(properties);
    Map<String, Supplier<Target>> ways = new LinkedHashMap<>();
    Object itself = properties.get(UsersInstance.ITSELF);
    String name = properties.getProperty(UsersInstance.NAME);
    if (itself != null) {
      ways.put(UsersInstance.ITSELF, () -> UsersInstance.of(itself));
    } else if (name != null) {
      ways.put(UsersInstance.NAME, () -> UsersInstance.named(name.strip()));
    }
    if (NAME.find(properties).isPresent() || properties.containsKey(ADDRESSES.name())) {
      ways.put(NAME.name() + " with " + ADDRESSES.name(), () -> remote(properties, timeout));
    }
    FILE.parse(properties, ClusterSettings::file)
        .ifPresent(file -> ways.put(FILE.name(), () -> ofFile(file, classLoader, properties)));
    if (ManagerUri.isHazelcastFile(uri)) {
      ways.put("the manager's URI " + uri, () -> ofFile(uri, classLoader, properties));
    }
    if (ways.size() > 1) {
      throw new CacheException(
          "The cluster is named by " + String.join(" and by ", ways.keySet()) + "; keep only one");
    }
    Target target = ways.values().stream().findAny().orElse(EmbeddedMember::new).get();
    return new ClusterSettings(target, timeout);
  }

  private static Target ofFile(URI file, ClassLoader classLoader, Properties properties) {
    Object started = properties.get(UsersInstance.OF_FILE);
    return started == null ? new HazelcastFile(file, classLoader) : UsersInstance.of(started);
  }

  private static Target remote(Properties properties, Duration timeout) {
    Optional<String> name = NAME.find(properties);
    Optional<List<String>> addresses = ADDRESSES.parse(properties, ClusterSettings::addresses);
    if (name.isEmpty() || addresses.isEmpty()) {
      throw new CacheException(
          "A client needs both %s and %s; set %s"
              .formatted(
                  NAME.name(), ADDRESSES.name(), (name.isEmpty() ? NAME : ADDRESSES).name()));
    }
    return new RemoteCluster(name.get(), addresses.get(), timeout);
  }

  private static List<String> addresses(String text) {
    List<String> addresses =
        Pattern.compile("[,;\\s\\h]+").splitAsStream(text).filter(s -> !s.isEmpty()).toList();
    if (addresses.isEmpty() || !addresses.stream().allMatch(ClusterSettings::isAddress)) {
      throw new IllegalArgumentException("expected addresses such as 10.0.0.1:5701, cache-2:5701");
    }
    return addresses;
  }

  private static boolean isAddress(String text) {
    Matcher address = ADDRESS.matcher(text);
    return address.matches()
        && (address.group(1) == null || Integer.parseInt(address.group(1)) <= HIGHEST_PORT);
  }

  private static URI file(String text) {
    boolean isUri = text.matches("(?i)(file|classpath|jar):.*");
    URI uri = isUri ? URI.create(text.replace(" ", "%20")) : Path.of(text).toUri();
    if (!ManagerUri.isHazelcastFile(uri)) {
      throw new IllegalArgumentException(
          "expected a path or a classpath: URI that ends in .xml, .yaml or .yml");
    }
    return uri;
  }
}
