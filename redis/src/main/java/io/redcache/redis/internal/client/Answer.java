package io.redcache.redis.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A server's answer, as a list. A single value is a list of one, and a map alternates. */
public final class Answer {
  private final List<?> items;

  private final boolean resent;

  Answer(List<?> items) {
    this(items, false);
  }

  private Answer(List<?> items, boolean resent) {
    this.items = items;
    this.resent = resent;
  }

  Answer afterResending() {
    return new Answer(items, true);
  }

  /** Whether the request may have run after those that were sent behind it. */
  public boolean wasResent() {
    return resent;
  }

  public boolean isNil(int index) {
    return items.get(index) == null;
  }

  public boolean isNumber(int index) {
    return items.get(index) instanceof Long;
  }

  public int size() {
    return items.size();
  }

  public long number(int index) {
    return items.get(index) instanceof Long number ? number : Long.parseLong(text(index));
  }

  /** Null for nil. */
  public byte @Nullable [] bytesOrNull(int index) {
    return (byte[]) items.get(index);
  }

  public byte[] bytes(int index) {
    return Objects.requireNonNull(bytesOrNull(index));
  }

  /** Empty for nil. */
  public String text(int index) {
    Object item = items.get(index);
    return item instanceof byte[] bytes ? new String(bytes, UTF_8) : Objects.toString(item, "");
  }

  public Answer list(int index) {
    return new Answer((List<?>) items.get(index));
  }

  /** The value of a map's field, or empty. */
  String field(String name) {
    for (int i = 0; i + 1 < size(); i += 2) {
      if (text(i).equals(name)) {
        return text(i + 1);
      }
    }
    return "";
  }
}
