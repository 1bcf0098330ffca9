package io.redcache.hazelcast.internal.store;

import io.redcache.internal.store.Entry;
import io.redcache.remote.internal.codec.Payload;
import io.redcache.remote.internal.format.Envelope;
import org.jspecify.annotations.Nullable;

/** An entry with the envelope that it travels in. */
final class StoredEntry extends Entry {
  private final Envelope envelope;

  StoredEntry(Envelope envelope, @Nullable Payload value) {
    super(value, envelope.start(), envelope.lifetime(), envelope.loadNanos());
    this.envelope = envelope;
  }

  static StoredEntry of(Entry entry, long token, long writer, long writtenAt) {
    Payload value = (Payload) entry.value();
    return new StoredEntry(
        new Envelope(
            token,
            writer,
            writtenAt,
            entry.start(),
            entry.lifetime(),
            entry.loadNanos(),
            value == null ? null : value.bytes()),
        value);
  }

  /** The token of an entry that this store handed out. */
  static long tokenOf(@Nullable Entry entry) {
    return entry instanceof StoredEntry stored ? stored.envelope.token() : Envelope.ABSENT;
  }

  Envelope envelope() {
    return envelope;
  }

  @Override
  public boolean isSameWrite(Entry other) {
    return tokenOf(other) == envelope.token();
  }
}
