package io.redcache.spring;

import io.redcache.internal.settings.Key;
import io.redcache.internal.settings.KnownKeys;
import io.redcache.internal.settings.Settings;
import io.redcache.internal.settings.Source;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/**
 * Collects the {@code redcache.} keys of Spring's environment, spelt as the provider spells them.
 *
 * <p>Boot's binder is not used: it would drop the {@code $} and the non-ASCII letters of a cache's
 * name, and pass over a misspelt key in silence.
 */
final class EnvironmentSettings {
  private final ConfigurableEnvironment environment;
  private final KnownKeys known;
  private final List<PropertySource<?>> strongestFirst;
  private final Spellings spellings;

  /**
   * What a stronger source has set. The weaker value may hold a placeholder that is not defined.
   */
  private final Set<String> overridden = new HashSet<>();

  private EnvironmentSettings(ConfigurableEnvironment environment, KnownKeys known) {
    this.environment = environment;
    this.known = known;
    strongestFirst =
        environment.getPropertySources().stream().flatMap(EnvironmentSettings::parts).toList();
    spellings = new Spellings(known, strongestFirst.stream().flatMap(EnvironmentSettings::names));
  }

  /** Returns a manager's properties, or throws naming the property source at fault. */
  static Properties read(ConfigurableEnvironment environment, ClassLoader classLoader) {
    EnvironmentSettings reader = new EnvironmentSettings(environment, KnownKeys.on(classLoader));
    List<Source> sources = new ArrayList<>();
    for (PropertySource<?> part : reader.strongestFirst) {
      Source source =
          part instanceof EnumerablePropertySource<?> ? reader.list(part) : reader.lookUp(part);
      sources.add(source);
      reader.overridden.addAll(source.ourKeys().keySet());
    }
    return Settings.asProperties(sources);
  }

  /** Takes a source apart into those that can each be read in one way, the strongest first. */
  private static Stream<PropertySource<?>> parts(PropertySource<?> source) {
    if (ConfigurationPropertySources.isAttachedConfigurationPropertySource(source)) {
      return Stream.empty(); // Boot's view of all the others.
    }

    if (source instanceof SystemEnvironmentPropertySource variables) {
      return Stream.concat(
          prefixOf(source).map(prefix -> behind(prefix, variables)).stream(), Stream.of(source));
    }
    return Stream.of(source);
  }

  /** Finds what {@code SpringApplication.setEnvironmentPrefix} was given. */
  private static Optional<String> prefixOf(PropertySource<?> source) {
    return MovedType.PREFIXED_SOURCE
        .find(source.getClass().getClassLoader())
        .filter(type -> type.isInstance(source))
        .map(
            type ->
                (String)
                    ReflectionUtils.invokeMethod(ClassUtils.getMethod(type, "getPrefix"), source));
  }

  private static PropertySource<?> behind(
      String prefix, SystemEnvironmentPropertySource variables) {
    String start = prefix.replaceAll("[.-]", "_") + "_";
    Map<String, Object> found = new TreeMap<>();
    variables
        .getSource()
        .forEach(
            (name, value) -> {
              if (StringUtils.startsWithIgnoreCase(name, start)) {
                found.put(name.substring(start.length()), value);
              }
            });
    return new SystemEnvironmentPropertySource(
        variables.getName() + " with the prefix " + prefix, found);
  }

  private static Stream<String> names(PropertySource<?> source) {
    return source instanceof EnumerablePropertySource<?> enumerable
        ? Arrays.stream(enumerable.getPropertyNames())
        : Stream.empty();
  }

  private Source list(PropertySource<?> source) {
    Properties found = new Properties();
    for (String name : names(source).toList()) {
      String key =
          source instanceof SystemEnvironmentPropertySource
              ? spellings.keyOfVariable(name)
              : spellings.keyOfProperty(name);
      if (Source.isOurs(key) && !overridden.contains(key)) {
        String text = text(source, key, source.getProperty(name));
        if (Spellings.isListItem(name)) {
          found.merge(key, text, (first, next) -> first + "," + next);
        } else if (!(text.isEmpty() && spellings.isSection(key))) {
          found.setProperty(key, text);
        }
      }
    }
    return new Source(source.getName(), found, known);
  }

  private Source lookUp(PropertySource<?> source) {
    Set<String> stronger = Set.copyOf(overridden);
    return Source.lookingUp(
        source.getName(),
        key -> {
          Object value = stronger.contains(key) ? null : source.getProperty(key);
          return value == null ? null : text(source, key, value);
        },
        known);
  }

  private String text(PropertySource<?> source, String key, @Nullable Object value) {
    if (key.endsWith(".mode") && Boolean.FALSE.equals(value)) {
      return "off"; // YAML reads the word off as a boolean.
    }
    if (value instanceof Double number && Double.isFinite(number)) {
      return BigDecimal.valueOf(number).toPlainString();
    }
    try {
      return environment.resolveRequiredPlaceholders(Objects.toString(value, ""));
    } catch (IllegalArgumentException e) {
      String where = source.getName() + ": " + key + ": ";
      // Spring's message quotes the whole value.
      throw mayBeSecret(key)
          ? new CacheException(where + "a placeholder in it cannot be resolved")
          : new CacheException(where + e.getMessage(), e);
    }
  }

  /** A key that is not known may be a misspelling of one that holds a password. */
  private boolean mayBeSecret(String key) {
    return !key.matches("redcache\\.(defaults|caches)\\..*")
        && known.managerKeys().stream()
            .filter(each -> each.name().equals(key))
            .allMatch(Key::secret);
  }
}
