package io.redcache.spring;

import io.redcache.internal.settings.KnownKeys;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.cache.CacheException;

/**
 * Turns the ways in which Spring lets a key be written into the way that the provider spells it.
 */
final class Spellings {
  private static final String CACHES = "redcache.caches.";
  private static final Pattern LIST_INDEX = Pattern.compile("(\\[\\d+]|_\\d+_?)$");
  private static final Pattern BRACKETED_NAME =
      Pattern.compile("redcache\\.caches\\.?\\[(.+)](\\.[^.]+)");
  private static final Pattern VARIABLE = Pattern.compile("redcache_(defaults|caches)_(.+)");

  private final List<String> cacheKeys;
  private final List<String> managerKeys;

  /** A variable's name cannot spell {@code site-settings}, so it is matched against these. */
  private final Set<String> cacheNames = new TreeSet<>();

  /** Learns the names of the caches from the names of all properties. */
  Spellings(KnownKeys known, Stream<String> propertyNames) {
    cacheKeys = known.cacheKeyNames();
    managerKeys = known.managerKeyNames();
    propertyNames
        .map(this::keyOfProperty)
        .filter(key -> key.startsWith(CACHES) && key.lastIndexOf('.') > CACHES.length())
        .forEach(key -> cacheNames.add(key.substring(CACHES.length(), key.lastIndexOf('.'))));
  }

  static boolean isListItem(String name) {
    return LIST_INDEX.matcher(name).find();
  }

  /** A YAML heading whose lines are all commented out arrives as a key with an empty value. */
  boolean isSection(String key) {
    if (key.startsWith(CACHES)) {
      return knownSetting(key.substring(key.lastIndexOf('.') + 1)).isEmpty();
    }
    return key.matches("redcache\\.(defaults|caches(\\[.+])?)")
        || managerKeys.stream().anyMatch(managerKey -> managerKey.startsWith(key + "."));
  }

  String keyOfProperty(String name) {
    String key = LIST_INDEX.matcher(name).replaceFirst("");
    Matcher bracketed = BRACKETED_NAME.matcher(key);
    if (bracketed.matches()) {
      key = CACHES + bracketed.group(1) + bracketed.group(2);
    }
    int start = key.lastIndexOf('.') + 1;
    String section = key.substring(0, start);
    return managerKey(key).orElse(section + setting(key.substring(start)));
  }

  /** Other variables pass unchanged: Kubernetes sets REDCACHE_PORT for a service of that name. */
  String keyOfVariable(String name) {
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

  private String setting(String spelt) {
    return knownSetting(spelt).orElse(spelt);
  }

  private Optional<String> knownSetting(String spelt) {
    return cacheKeys.stream().filter(word -> alike(word, spelt)).findFirst();
  }

  private Optional<String> managerKey(String spelt) {
    return managerKeys.stream().filter(key -> alike(key, spelt)).findFirst();
  }

  private static boolean alike(String first, String second) {
    return letters(first).equalsIgnoreCase(letters(second));
  }

  private static String letters(String text) {
    return text.replace("-", "").replace("_", "").replace(".", "").replace("$", "");
  }
}
