package io.redcache.internal.management;

import java.util.LinkedHashMap;
import java.util.Map;

/** Reads the changes that an operator typed, such as {@code ttl=30s; mode=busy-lock}. */
public final class ChangeText {
  private ChangeText() {}

  public static Map<String, String> parse(String changes) {
    Map<String, String> parsed = new LinkedHashMap<>();
    for (String change : changes.split("[;\\n]", -1)) {
      String[] parts = change.split("=", 2);
      if (!change.isBlank()) {
        parsed.put(parts[0].strip(), parts.length == 2 ? parts[1] : "");
      }
    }
    return parsed;
  }
}
