package io.redcache.internal.settings;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The shape of keys, and the nearest right key to a wrong one. */
final class Keys {
  static final String PREFIX = "redcache.";
  static final String DEFAULTS = PREFIX + "defaults.";
  static final String CACHES = PREFIX + "caches.";

  private static final String REDIS = PREFIX + "redis.";

  /** Bounds the cost of comparing spellings, and the length of messages. */
  private static final int MAX_SHOWN = 200;

  /** Our prefix, perhaps behind what a paste from a command line or another format brought. */
  private static final Pattern PASTED_PREFIX =
      Pattern.compile("(?i)(-D|[\\p{Z}\\p{Cf}\"']*+)" + Pattern.quote(PREFIX));

  private static final Pattern SECTION =
      Pattern.compile("(?i)([\\w-]{0,12})\\.(defaults|caches)\\.");

  private Keys() {}

  /** Whether a key is meant for us, even if its prefix is one slip of the finger away. */
  static boolean isOurs(String key) {
    Matcher section = SECTION.matcher(key);
    return PASTED_PREFIX.matcher(key).lookingAt()
        || (section.lookingAt() && distance(section.group(1), "redcache") <= 1);
  }

  /** What to do about a key that is not known. */
  static String advice(String wrong, KnownKeys known) {
    if (wrong.startsWith(REDIS) && !known.isManagerKey(REDIS + "uri")) {
      return "it needs the dependency io.redcache:redcache-redis";
    }
    return "did you mean %s? The settings of a cache are %s. A shared store's keys need its module on the class path"
        .formatted(nearest(wrong, known), String.join(", ", known.cacheKeyNames()));
  }

  private static String nearest(String wrong, KnownKeys known) {
    String key = shorten(wrong);
    List<String> parts = List.of(key.split("\\.", -1));
    String section = parts.get(1);
    String managerKey = closest(key, known.managerKeyNames());
    if (isSlipFor(key, managerKey)
        || managerKey.startsWith(PREFIX + section + ".")
        || isSlipFor(section, "cluster")) {
      return managerKey;
    }
    String last = parts.get(parts.size() - 1);
    String setting = nearestSetting(last, known);
    boolean caches = isSlipFor(section, "caches");
    int nameStart = caches || isSlipFor(section, "defaults") ? 2 : 1;
    if (nameStart < parts.size() - 1) {
      return CACHES + String.join(".", parts.subList(nameStart, parts.size() - 1)) + "." + setting;
    }
    boolean nameAlone = caches && parts.size() == 3 && !isSlipFor(last, setting);
    return nameAlone ? CACHES + last + "." + CacheKey.TTL.word() : DEFAULTS + setting;
  }

  static String shorten(String text) {
    return text.length() <= MAX_SHOWN ? text : text.substring(0, MAX_SHOWN) + "...";
  }

  static String nearestSetting(String word, KnownKeys known) {
    // Our setters' names and other caches' keys are the likeliest, and are not close in spelling.
    return switch (word.toLowerCase(Locale.ROOT).replaceAll("[-_]", "")) {
      case "timetolive",
          "timetoliveseconds",
          "expireafterwrite",
          "lifetime",
          "expiry",
          "expiration" ->
          CacheKey.TTL.word();
      case "tti",
          "timetoidle",
          "timetoidleseconds",
          "expireafteraccess",
          "maxidle",
          "maxidletime",
          "maxidleseconds",
          "idle" ->
          CacheKey.IDLE_TIMEOUT.word();
      case "size", "maximumsize", "heap", "maxentries", "maxentrieslocalheap" ->
          CacheKey.MAX_SIZE.word();
      case "maximumweight", "maxweight", "maxbyteslocalheap" -> CacheKey.MAX_BYTES.word();
      case "refreshafterwrite" -> CacheKey.THRESHOLD.word();
      case "recordstats", "enablestatistics" -> CacheKey.STATISTICS.word();
      case "negativetimetolive" -> CacheKey.NEGATIVE_TTL.word();
      case "refreshmode" -> CacheKey.MODE.word();
      case "jitter" -> CacheKey.LIFETIME_JITTER.word();
      default -> closest(word, known.cacheKeyNames());
    };
  }

  private static String closest(String word, List<String> candidates) {
    return Collections.min(candidates, Comparator.comparingInt(right -> distance(word, right)));
  }

  private static boolean isSlipFor(String typed, String right) {
    return distance(typed, right) <= 2;
  }

  /** Counts insertions, deletions, substitutions and swaps of neighbours, ignoring letter case. */
  private static int distance(String first, String second) {
    char[] a = first.toLowerCase(Locale.ROOT).toCharArray();
    char[] b = second.toLowerCase(Locale.ROOT).toCharArray();
    int[] previous = IntStream.rangeClosed(0, b.length).toArray();
    int[] beforeThat = previous;
    for (int i = 1; i <= a.length; i++) {
      int[] row = new int[b.length + 1];
      row[0] = i;
      for (int j = 1; j <= b.length; j++) {
        int substitution = previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
        row[j] = Math.min(substitution, Math.min(previous[j], row[j - 1]) + 1);
        if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
          row[j] = Math.min(row[j], beforeThat[j - 2] + 1);
        }
      }
      beforeThat = previous;
      previous = row;
    }
    return previous[b.length];
  }
}
