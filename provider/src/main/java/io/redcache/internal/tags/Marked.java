package io.redcache.internal.tags;

import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Lifetime;
import io.redcache.internal.store.Tags;
import org.jspecify.annotations.Nullable;

/** What the layers above the store see of an entry that a mark has reached. */
final class Marked extends Entry {
  private static final Lifetime OVER = Lifetime.exactly(0);
  private static final long LONG_AGO = Long.MIN_VALUE / 2;

  private final Entry stored;

  private Marked(Entry stored, Entry seenAs) {
    super(seenAs.value(), seenAs.start(), seenAs.lifetime(), stored.loadNanos());
    this.stored = stored;
  }

  /** With no value, its end fires no event and counts as no expiration. */
  static Marked removed(Entry stored) {
    return new Marked(stored, new Entry(null, LONG_AGO, OVER, 0));
  }

  static Marked expired(Entry stored, long at) {
    return new Marked(stored, stored.expiredAt(at));
  }

  @Override
  public @Nullable Tags tags() {
    return stored.tags();
  }

  @Override
  public Entry stored() {
    return stored;
  }
}
