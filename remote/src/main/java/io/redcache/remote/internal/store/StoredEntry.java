package io.redcache.remote.internal.store;

import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Tags;
import io.redcache.remote.internal.codec.Payload;
import io.redcache.remote.internal.format.Envelope;
import org.jspecify.annotations.Nullable;

/** An entry with the envelope that it travels in. */
final class StoredEntry extends Entry {
  private static final long FOREIGN = Long.MIN_VALUE;

  private final Envelope envelope;

  StoredEntry(Envelope envelope, @Nullable Payload value) {
    super(value, envelope.start(), envelope.lifetime(), envelope.loadNanos());
    this.envelope = envelope;
  }

  /** An entry with the times of a touch that the server has not been sent yet. */
  StoredEntry(StoredEntry stored, Entry touched) {
    super(stored.value(), touched.start(), touched.lifetime(), stored.loadNanos());
    this.envelope = stored.envelope;
  }

  /** The token by which the server knows an entry. One from another store matches nothing. */
  static long tokenOf(@Nullable Entry entry) {
    if (entry == null) {
      return Envelope.ABSENT;
    }
    return entry instanceof StoredEntry stored ? stored.envelope.token() : FOREIGN;
  }

  Envelope envelope() {
    return envelope;
  }

  @Override
  public @Nullable Tags tags() {
    return envelope.tags();
  }

  @Override
  public boolean isSameWrite(Entry other) {
    return tokenOf(other) == envelope.token();
  }
}
