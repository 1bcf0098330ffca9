package io.redcache.spring;

import io.redcache.internal.settings.CacheKey;
import io.redcache.internal.settings.ClusterKey;
import io.redcache.internal.settings.Settings;
import io.redcache.internal.settings.Source;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/**
 * Collects the {@code redcache.} keys of Spring's environment, spelt as the provider spells them.
 *
 * <p>Boot's binder is not used: it would drop the {@code $} and the non-ASCII letters of a cache's
 * name, and pass over a misspelt key in silence.
 */
final class EnvironmentSettings {
  private static final String CACHES = "redcache.caches.";
  private static final Pattern LIST_INDEX = Pattern.compile("(\\[\\d+]|_\\d+_?)$");
  private static final Pattern BRACKETED_NAME =
      Pattern.compile("redcache\\.caches\\.?\\[(.+)](\\.[^.]+)");
  private static final Pattern VARIABLE = Pattern.compile("redcache_(defaults|caches)_(.+)");

  private final ConfigurableEnvironment environment;
  private final List<EnumerablePropertySource<?>> strongestFirst = new ArrayList<>();

  /** A variable's name cannot spell {@code site-settings}, so it is matched against these. */
  private final Set<String> cacheNames = new TreeSet<>();

  private EnvironmentSettings(ConfigurableEnvironment environment) {
    this.environment = environment;
    for (var source : environment.getPropertySources()) {
      if (source instanceof EnumerablePropertySource<?> enumerable) {
        strongestFirst.add(enumerable);
        Arrays.stream(enumerable.getPropertyNames())
            .map(EnvironmentSettings::keyOfProperty)
            .filter(key -> key.startsWith(CACHES) && key.lastIndexOf('.') > CACHES.length())
            .forEach(key -> cacheNames.add(key.substring(CACHES.length(), key.lastIndexOf('.'))));
      }
    }
  }

  /** Returns a manager's properties, or throws naming the property source at fault. */
  static Properties read(ConfigurableEnvironment environment) {
    EnvironmentSettings reader = new EnvironmentSettings(environment);
    List<Source> sources = new ArrayList<>();
    Set<String> overridden = new HashSet<>();
    for (EnumerablePropertySource<?> source : reader.strongestFirst) {
      Properties found = reader.read(source, overridden);
      sources.add(new Source(source.getName(), found));
      overridden.addAll(found.stringPropertyNames());
    }
    return Settings.asProperties(sources);
  }

  private Properties read(EnumerablePropertySource<?> source, Set<String> overridden) {
    Properties found = new Properties();
    for (String name : source.getPropertyNames()) {
      String key =
          source instanceof SystemEnvironmentPropertySource
              ? keyOfVariable(name)
              : keyOfProperty(name);
      if (Source.isOurs(key) && !overridden.contains(key)) {
        String text = text(source, key, source.getProperty(name));
        if (LIST_INDEX.matcher(name).find()) {
          found.merge(key, text, (first, next) -> first + "," + next);
        } else if (!(text.isEmpty() && isSection(key))) {
          found.setProperty(key, text);
        }
      }
    }
    return found;
  }

  private String text(EnumerablePropertySource<?> source, String key, @Nullable Object value) {
    if (key.endsWith(".mode") && Boolean.FALSE.equals(value)) {
      return "off"; // YAML reads the word off as a boolean.
    }
    if (value instanceof Double number && Double.isFinite(number)) {
      return BigDecimal.valueOf(number).toPlainString();
    }
    try {
      return environment.resolveRequiredPlaceholders(Objects.toString(value, ""));
    } catch (IllegalArgumentException e) {
      throw new CacheException(source.getName() + ": " + key + ": " + e.getMessage(), e);
    }
  }

  /** A YAML heading whose lines are all commented out arrives as a key with an empty value. */
  private static boolean isSection(String key) {
    if (key.startsWith(CACHES)) {
      return knownSetting(key.substring(key.lastIndexOf('.') + 1)).isEmpty();
    }
    return key.matches("redcache\\.(defaults|caches(\\[.+])?|cluster|near-cache|codec)");
  }

  private static String keyOfProperty(String name) {
    String key = LIST_INDEX.matcher(name).replaceFirst("");
    Matcher bracketed = BRACKETED_NAME.matcher(key);
    if (bracketed.matches()) {
      key = CACHES + bracketed.group(1) + bracketed.group(2);
    }
    int start = key.lastIndexOf('.') + 1;
    String section = key.substring(0, start);
    return clusterKey(key).orElse(section + setting(key.substring(start)));
  }

  /** Other variables pass unchanged: Kubernetes sets REDCACHE_PORT for a service of that name. */
  private String keyOfVariable(String name) {
    Matcher variable = VARIABLE.matcher(name.toLowerCase(Locale.ROOT));
    if (!variable.matches()) {
      return keyOfProperty(name);
    }
    String rest = variable.group(2);
    if (variable.group(1).equals("defaults")) {
      return "redcache.defaults." + setting(rest);
    }
    for (int split = rest.indexOf('_'); split >= 0; split = rest.indexOf('_', split + 1)) {
      Optional<String> setting = knownSetting(rest.substring(split + 1));
      if (setting.isPresent()) {
        return CACHES + cacheName(name, rest.substring(0, split)) + "." + setting.get();
      }
    }
    return CACHES + rest.replace('_', '.');
  }

  private String cacheName(String variable, String spelt) {
    List<String> fitting = cacheNames.stream().filter(name -> alike(name, spelt)).toList();
    if (fitting.size() > 1) {
      throw new CacheException(
          variable + " fits each of the caches " + fitting + "; use a property that names one");
    }
    return fitting.isEmpty() ? spelt : fitting.get(0);
  }

  private static String setting(String spelt) {
    return knownSetting(spelt).orElse(spelt);
  }

  private static Optional<String> knownSetting(String spelt) {
    return Arrays.stream(CacheKey.values())
        .map(CacheKey::word)
        .filter(word -> alike(word, spelt))
        .findFirst();
  }

  private static Optional<String> clusterKey(String spelt) {
    return Arrays.stream(ClusterKey.values())
        .map(ClusterKey::key)
        .filter(key -> alike(key, spelt))
        .findFirst();
  }

  private static boolean alike(String first, String second) {
    return letters(first).equalsIgnoreCase(letters(second));
  }

  private static String letters(String text) {
    return text.replace("-", "").replace("_", "").replace(".", "").replace("$", "");
  }
}
