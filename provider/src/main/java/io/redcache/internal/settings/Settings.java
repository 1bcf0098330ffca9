package io.redcache.internal.settings;

import io.redcache.RedCacheConfiguration;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import javax.cache.CacheException;

/**
 * One manager's settings, from all their sources. Immutable.
 *
 * <p>For each setting the strongest choice wins: code, then the cache's own keys, then the
 * defaults, each of the last two from the strongest source that has the key. A default is written
 * with no particular cache in mind, so it gives way where it would contradict a stronger choice.
 * Defaults that still contradict each other are refused at once, since a framework may create its
 * first cache long after start-up. Any other contradiction is left for {@code createCache}.
 */
public final class Settings {
  private static final String CLASS_PATH_FILE = "redcache.properties";
  private static final String HOST_SOURCES = HostSources.class.getName();

  private record HostSources(List<Source> strongestFirst) {}

  private final List<Source> strongestFirst;
  private final Properties managerProperties;

  Settings(List<Source> strongestFirst, Properties managerProperties) {
    this.strongestFirst = List.copyOf(strongestFirst);
    this.managerProperties = Source.flatten(managerProperties);
    Optional<String> contradiction =
        Contradictions.find(applyTo("", new RedCacheConfiguration<>()));
    if (contradiction.isPresent()) {
      throw new CacheException(Keys.DEFAULTS + "*: " + contradiction.get());
    }
  }

  /**
   * Wraps a framework's own ranked sources as a manager's properties. They stay apart, so that a
   * default can give way to a stronger one, and they stand in for system properties, which the
   * framework ranks among them.
   */
  public static Properties asProperties(List<Source> strongestFirst) {
    Properties properties = new Properties();
    properties.put(HOST_SOURCES, new HostSources(List.copyOf(strongestFirst)));
    return properties;
  }

  /**
   * Reads and checks every source.
   *
   * @throws CacheException naming the source, the key and what is accepted
   */
  public static Settings load(URI uri, ClassLoader classLoader, Properties properties) {
    KnownKeys known = KnownKeys.on(classLoader);
    List<Source> sources = new ArrayList<>();
    if (properties.get(HOST_SOURCES) instanceof HostSources host) {
      sources.addAll(host.strongestFirst());
    } else {
      sources.add(new Source("System properties", System.getProperties(), known));
    }
    sources.add(new Source("The cache manager's properties", properties, known));
    if (ManagerUri.isFile(uri) && !ManagerUri.isHazelcastFile(uri)) {
      sources.add(file(uri, classLoader, known));
    }
    if (classLoader.getResource(CLASS_PATH_FILE) != null) {
      sources.add(file(URI.create("classpath:" + CLASS_PATH_FILE), classLoader, known));
    }
    return new Settings(sources, properties);
  }

  /** {@return the names of the caches that have a key of their own in any source} */
  public Set<String> declaredCaches() {
    Set<String> names = new TreeSet<>();
    strongestFirst.forEach(source -> names.addAll(source.declaredCaches()));
    return Collections.unmodifiableSet(names);
  }

  /**
   * {@return whether the defaults, or any declared cache, carry on while a shared store is down}
   */
  public boolean expectsOutages() {
    return Stream.concat(Stream.of(""), declaredCaches().stream())
        .anyMatch(
            name -> Implied.loadsInOutage(name, applyTo(name, new RedCacheConfiguration<>())));
  }

  /** {@return a copy of the manager's properties, with each winning {@code redcache.} key} */
  public Properties storeProperties() {
    Properties merged = new Properties();
    strongestFirst.forEach(source -> source.ourKeys().forEach(merged::putIfAbsent));
    managerProperties.forEach(merged::putIfAbsent);
    return merged;
  }

  /**
   * Fills in what code left unset.
   *
   * @return a writable copy
   * @throws IllegalArgumentException if code would let Hibernate's timestamps expire or be evicted
   */
  public <K, V> RedCacheConfiguration<K, V> applyTo(
      String name, RedCacheConfiguration<K, V> fromCode) {
    return resolve(name, fromCode).configuration();
  }

  /** As {@link #applyTo}, for a cache that will be inspected or changed. */
  public <K, V> Resolution<K, V> resolve(String name, RedCacheConfiguration<K, V> fromCode) {
    return new Resolution<>(name, fromCode, strongestFirst);
  }

  private static Source file(URI uri, ClassLoader classLoader, KnownKeys known) {
    return new Source(uri.toString(), SettingsFile.read(uri, classLoader), known);
  }
}
