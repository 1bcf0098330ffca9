package io.redcache.hazelcast.internal.store;

import com.hazelcast.core.EntryEvent;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.IMap;
import com.hazelcast.map.listener.EntryEvictedListener;
import io.redcache.hazelcast.internal.cluster.SharedMap;
import io.redcache.internal.statistics.Counter;
import io.redcache.internal.statistics.Statistics;
import io.redcache.internal.time.Nanos;
import io.redcache.remote.internal.format.Envelope;
import io.redcache.remote.internal.format.Key;
import io.redcache.remote.internal.server.StoreClock;
import java.lang.System.Logger.Level;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;

/**
 * Keeps a cache within its maximum size, and counts what that evicts. Members evict from a large
 * cache. A small one, or one whose members will not, is trimmed at random, at each tick, by the
 * nodes that wrote to it.
 */
final class SizeLimit implements EntryEvictedListener<Object, Object> {
  private static final System.Logger LOG = System.getLogger("io.redcache");
  private static final long AUDIT_PERIOD = 5 * Nanos.SECOND;

  private final MapSettings settings;
  private final StoreClock clock;
  private final Statistics statistics;
  private final ReentrantLock trimming = new ReentrantLock();

  private volatile boolean membersEvict;
  private volatile boolean written;
  private long nextAudit = System.nanoTime();

  SizeLimit(MapSettings settings, StoreClock clock, Statistics statistics) {
    this.settings = settings;
    this.clock = clock;
    this.statistics = statistics;
  }

  void configure(HazelcastInstance instance) {
    membersEvict = settings.applyTo(instance);
  }

  boolean isSet() {
    return settings.maximumSize().isPresent();
  }

  void noteWrite() {
    if (!written) {
      written = true;
    }
  }

  /** Called at every tick. {@code evicted} hears of each key that this node evicts. */
  void enforce(SharedMap map, Consumer<Key> evicted) {
    if (membersEvict) {
      // The events carry values, so they are worth their cost only while someone counts them.
      if (statistics.isEnabled()) {
        map.listen(this, true);
      } else {
        map.unlisten(this);
      }
    }
    trimming.lock();
    try {
      if (isSet() && written && (!membersEvict || System.nanoTime() - nextAudit >= 0)) {
        written = false;
        if (membersEvict) {
          audit(map);
        }
        if (!membersEvict) {
          trim(map, evicted);
        }
      }
    } finally {
      trimming.unlock();
    }
  }

  @Override
  public void entryEvicted(EntryEvent<Object, Object> event) {
    Envelope old = Envelope.orNull(ChangeFeed.oldValue(event));
    if (old != null && !ChangeFeed.hadExpired(old, clock.now())) {
      statistics.count(Counter.EVICTIONS);
    }
  }

  /** Members accept a limit for a map that is already in use, and then ignore it. */
  private void audit(SharedMap map) {
    nextAudit = System.nanoTime() + AUDIT_PERIOD;
    long limit = settings.maximumSize().orElseThrow();
    long size = map.callOnAll(IMap::size);
    if (size - limit > limit / 10) { // A count is approximate while partitions move.
      membersEvict = false;
      map.unlisten(this);
      LOG.log(
          Level.WARNING,
          "The map %s has %d entries and a maximum size of %d."
                  .formatted(settings.mapName(), size, limit)
              + " The cluster first used it with a higher limit or none, so this node trims it,"
              + " which is slower; to change that, use a new"
              + " redcache.namespace or restart the cluster");
    }
  }

  private void trim(SharedMap map, Consumer<Key> evicted) {
    long limit = settings.maximumSize().orElseThrow();
    if (map.callOnAll(IMap::size) <= limit) {
      return;
    }
    List<Key> keys = map.keys();
    // Nodes that trim at the same moment pick much the same victims, and so do not overshoot.
    long round = clock.realNow() / Nanos.SECOND;
    keys.sort(Comparator.comparingLong(key -> mix(key.hashCode() + round)));
    long excess = keys.size() - limit;
    for (int i = 0; i < keys.size() && excess > 0; i++) {
      byte[] key = keys.get(i).bytes();
      if (!map.call(entries -> entries.isLocked(key))) {
        excess--;
        if (map.call(entries -> entries.evict(key))) {
          statistics.count(Counter.EVICTIONS);
          evicted.accept(keys.get(i));
        }
      }
    }
  }

  private static long mix(long seed) {
    return new SplittableRandom(seed).nextLong();
  }
}
