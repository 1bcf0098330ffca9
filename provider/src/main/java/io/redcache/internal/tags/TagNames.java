package io.redcache.internal.tags;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;

/** The limits on tags. */
public final class TagNames {
  /** For one call or one policy. An entry may have twice as many, since the two add up. */
  public static final int MAX_COUNT = 16;

  private static final int MAX_LENGTH = 256;

  private TagNames() {}

  /** Returns the tag, or throws {@link IllegalArgumentException} without quoting it. */
  public static String check(@Nullable String tag) {
    if (tag == null) {
      throw new NullPointerException("A tag must not be null");
    }
    if (tag.length() > MAX_LENGTH) {
      throw new IllegalArgumentException(
          "A tag must have at most " + MAX_LENGTH + " characters, but had " + tag.length());
    }
    // A shared store could not give such a tag back as it was.
    if (!UTF_8.newEncoder().canEncode(tag)) {
      throw new IllegalArgumentException("A tag must be text, but held half of a surrogate pair");
    }
    return tag;
  }
}
