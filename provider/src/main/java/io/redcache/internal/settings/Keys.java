package io.redcache.internal.settings;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The shape of keys, and the nearest right key to a wrong one. */
final class Keys {
  static final String PREFIX = "redcache.";
  static final String DEFAULTS = PREFIX + "defaults.";
  static final String CACHES = PREFIX + "caches.";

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

  static boolean isClusterKey(String key) {
    return Arrays.stream(ClusterKey.values()).anyMatch(known -> known.key().equals(key));
  }

  static String nearest(String wrong) {
    String key = shorten(wrong);
    List<String> parts = List.of(key.split("\\.", -1));
    String section = parts.get(1);
    String clusterKey = closest(key, Arrays.stream(ClusterKey.values()).map(ClusterKey::key));
    if (isSlipFor(section, "cluster") || isSlipFor(key, clusterKey)) {
      return clusterKey;
    }
    String last = parts.get(parts.size() - 1);
    String setting = nearestSetting(last);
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

  private static String nearestSetting(String word) {
    // The setters' names are the likeliest wrong keys, and some are not close in spelling.
    return switch (word.toLowerCase(Locale.ROOT).replaceAll("[-_]", "")) {
      case "timetolive", "expireafterwrite", "lifetime" -> CacheKey.TTL.word();
      case "negativetimetolive" -> CacheKey.NEGATIVE_TTL.word();
      case "refreshmode" -> CacheKey.MODE.word();
      case "jitter" -> CacheKey.LIFETIME_JITTER.word();
      case "size" -> CacheKey.MAX_SIZE.word();
      default -> closest(word, Arrays.stream(CacheKey.values()).map(CacheKey::word));
    };
  }

  private static String closest(String word, Stream<String> candidates) {
    return candidates.min(Comparator.comparingInt(right -> distance(word, right))).orElseThrow();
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
