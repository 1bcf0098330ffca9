package io.redcache.internal.store;

import io.redcache.internal.time.Nanos;
import org.jspecify.annotations.Nullable;

/**
 * What one write stored under a key. It is immutable, so readers need no lock, and its four fields
 * fit in 32 bytes. Instants are on {@link Store#now() the store's clock}.
 *
 * <p>A store that hands out several objects for one write subclasses this to carry its write token.
 */
public class Entry {
  private final @Nullable Object value;
  private final long refreshAt;
  private final Lifetime lifetime;
  private final float loadNanos;

  /**
   * Creates an entry whose lifetime begins at {@code start}.
   *
   * @param value the {@linkplain Packer packed} value, or null for a cached absence
   * @param loadNanos how long the key's last measured load took, or zero
   */
  public Entry(@Nullable Object value, long start, Lifetime lifetime, long loadNanos) {
    this.value = value;
    this.lifetime =
        Nanos.plus(start, lifetime.length()) == Nanos.FOREVER ? Lifetime.ETERNAL : lifetime;
    this.refreshAt = Nanos.plus(start, this.lifetime.length() - this.lifetime.window());
    this.loadNanos = (float) loadNanos;
  }

  /** As the constructor, for an entry that may have tags. */
  public static Entry of(
      @Nullable Object value, long start, Lifetime lifetime, long loadNanos, @Nullable Tags tags) {
    return tags == null
        ? new Entry(value, start, lifetime, loadNanos)
        : new Tagged(value, start, lifetime, loadNanos, tags);
  }

  public final @Nullable Object value() {
    return value;
  }

  public final Lifetime lifetime() {
    return lifetime;
  }

  public final long loadNanos() {
    return (long) loadNanos;
  }

  /** Null for an entry without tags. Only subclasses have any, so the others stay small. */
  public @Nullable Tags tags() {
    return null;
  }

  /** The same value and tags, with other times. */
  public final Entry withTimes(long start, Lifetime other, long load) {
    return of(value, start, other, load, tags());
  }

  /** When the lifetime began. An eternal entry does not keep that, and answers zero. */
  public final long start() {
    return expiresAt() - lifetime.length();
  }

  public final long refreshAt() {
    return refreshAt;
  }

  public final long expiresAt() {
    return refreshAt + lifetime.window();
  }

  public final long staleUntil() {
    return Nanos.plus(expiresAt(), lifetime.stale());
  }

  /** When the entry can no longer be served to anyone, and is due to be reclaimed. */
  public final long keptUntil() {
    return Nanos.plus(staleUntil(), lifetime.reserve());
  }

  /** Whether the specification sees this entry: it has a value and has not expired. */
  public final boolean isLive(long now) {
    return value != null && now < expiresAt();
  }

  /** The entry as its store handed it out, before its tags were judged. */
  public Entry stored() {
    return this;
  }

  /** This entry as it is after expiring at an instant, with its stale spans counted from then. */
  public final Entry expiredAt(long instant) {
    if (instant >= expiresAt()) {
      return withTimes(start(), lifetime, loadNanos());
    }
    long length = lifetime.length() == Nanos.FOREVER ? 1 : lifetime.length();
    return withTimes(
        instant - length,
        new Lifetime(length, 0, lifetime.stale(), lifetime.reserve(), lifetime.scale(), false),
        loadNanos());
  }

  /** Whether both entries come from the same write. */
  public boolean isSameWrite(Entry other) {
    return this == other;
  }

  /** Whether two reads of a key saw the same write, or both saw nothing. */
  public static boolean unchanged(@Nullable Entry first, @Nullable Entry second) {
    return first == null
        ? second == null
        : second != null && first.stored().isSameWrite(second.stored());
  }

  private static final class Tagged extends Entry {
    private final Tags tags;

    Tagged(@Nullable Object value, long start, Lifetime lifetime, long loadNanos, Tags tags) {
      super(value, start, lifetime, loadNanos);
      this.tags = tags;
    }

    @Override
    public Tags tags() {
      return tags;
    }
  }
}
