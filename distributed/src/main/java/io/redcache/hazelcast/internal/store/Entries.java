package io.redcache.hazelcast.internal.store;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.hazelcast.map.IMap;
import io.redcache.hazelcast.internal.cluster.SharedMap;
import io.redcache.internal.statistics.Counter;
import io.redcache.internal.statistics.Statistics;
import io.redcache.internal.store.Entry;
import io.redcache.internal.time.Nanos;
import io.redcache.remote.internal.codec.ValuePacker;
import io.redcache.remote.internal.format.Envelope;
import io.redcache.remote.internal.format.Key;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/** One cache's map of envelopes. What cannot be read is logged, counted and taken as absent. */
final class Entries {
  private static final System.Logger LOG = System.getLogger("io.redcache");
  private static final long WARNING_PERIOD = 60 * Nanos.SECOND;

  private final String cacheName;
  private final SharedMap map;
  private final ValuePacker<?> values;
  private final StoreClock clock;
  private final Statistics statistics;

  private final long writer = UUID.randomUUID().getLeastSignificantBits();

  /** Counts up from a random point, so that two nodes' tokens do not meet. */
  private final AtomicLong tokens = new AtomicLong(UUID.randomUUID().getLeastSignificantBits());

  private final AtomicLong lastWarning = new AtomicLong(System.nanoTime() - WARNING_PERIOD);

  Entries(
      String cacheName,
      SharedMap map,
      ValuePacker<?> values,
      StoreClock clock,
      Statistics statistics) {
    this.cacheName = cacheName;
    this.map = map;
    this.values = values;
    this.clock = clock;
    this.statistics = statistics;
  }

  String cacheName() {
    return cacheName;
  }

  SharedMap map() {
    return map;
  }

  @Nullable StoredEntry read(Key key) {
    return open(map.read(key));
  }

  Map<Key, StoredEntry> readAll(Collection<Key> keys) {
    Map<Key, StoredEntry> entries = new HashMap<>();
    map.readAll(keys).forEach((key, stored) -> entries.compute(key, (k, none) -> open(stored)));
    return entries;
  }

  /** Decodes what the map held. */
  @Nullable StoredEntry open(@Nullable Object stored) {
    if (stored == null) {
      return null;
    }
    try {
      if (!(stored instanceof byte[] bytes)) {
        throw new IOException("RedCache did not write it");
      }
      Envelope envelope = Envelope.decode(bytes);
      byte[] payload = envelope.payload();
      return new StoredEntry(envelope, payload == null ? null : values.read(payload));
    } catch (IOException e) {
      reportUnreadable(e);
      return null;
    }
  }

  /** The envelope of what the map held, for those who need no value. */
  static @Nullable Envelope envelopeOf(@Nullable Object stored) {
    try {
      return stored instanceof byte[] bytes ? Envelope.decode(bytes) : null;
    } catch (IOException e) {
      return null; // Whoever reads it for its value reports it.
    }
  }

  /**
   * Empties a map of entries as far as Hazelcast does, which skips locked keys.
   *
   * @param endLeases ends every lease and gives their keys, where a load may be storing its value
   * @return the keys that are left to evict, which waits for their locks
   */
  static Set<Key> clearUnlocked(SharedMap map, Supplier<List<Key>> endLeases) {
    Set<Key> busy = new HashSet<>(endLeases.get());
    map.run(IMap::clear);
    // A lease may have been taken meanwhile, and ended by a write whose token is now erased.
    busy.addAll(endLeases.get());
    busy.addAll(map.keys());
    return busy;
  }

  void reportUnreadable(IOException cause) {
    statistics.count(Counter.UNREADABLE_ENTRIES);
    long last = lastWarning.get();
    long now = System.nanoTime();
    if (now - last >= WARNING_PERIOD && lastWarning.compareAndSet(last, now)) {
      LOG.log(
          Level.WARNING,
          "Cache '"
              + cacheName
              + "' takes an unreadable entry as absent, until a put repairs it: "
              + cause.getMessage()
              + ". This is logged at most once a minute.");
    }
  }

  /** Gives an entry the token of a new write. */
  StoredEntry stamp(Entry entry, long now) {
    long token = tokens.incrementAndGet();
    return token == Envelope.ABSENT ? stamp(entry, now) : StoredEntry.of(entry, token, writer, now);
  }

  boolean isWrittenHere(Envelope envelope) {
    return envelope.writer() == writer;
  }

  /** Writes an entry. Joining waits for the key's lock through any interrupt. */
  void set(IMap<byte[], Object> target, Key key, byte[] envelope, long keptUntil) {
    long ttl = clock.ttlMillis(keptUntil, clock.now());
    target.setAsync(key.bytes(), envelope, ttl, MILLISECONDS).toCompletableFuture().join();
  }

  /** Writes an entry without holding the key's lock. */
  void overwrite(Key key, StoredEntry entry) {
    byte[] envelope = entry.envelope().encode();
    try {
      map.callOnce(
          target -> {
            set(target, key, envelope, entry.keptUntil());
            return true;
          });
    } catch (CacheException e) {
      // It may have been applied and overwritten since, and a second try would undo that write.
      if (!Objects.deepEquals(map.read(key), envelope)) {
        throw e;
      }
    }
  }
}
