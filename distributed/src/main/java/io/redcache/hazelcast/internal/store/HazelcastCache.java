package io.redcache.hazelcast.internal.store;

import static java.util.Objects.requireNonNull;

import com.hazelcast.map.IMap;
import io.redcache.internal.store.TagLog;
import io.redcache.remote.internal.format.Key;
import io.redcache.remote.internal.format.LeaseRecord;
import io.redcache.remote.internal.server.Change;
import io.redcache.remote.internal.server.Feed;
import io.redcache.remote.internal.server.LeaseSwap;
import io.redcache.remote.internal.server.Reply;
import io.redcache.remote.internal.server.Retiming;
import io.redcache.remote.internal.server.ServerCache;
import io.redcache.remote.internal.server.ServerLock;
import java.util.Collection;
import java.util.Iterator;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** One cache as two Hazelcast maps, of entries and of leases. */
final class HazelcastCache implements ServerCache {
  private final CacheMaps maps;
  private final MemberClasses classes;
  private final SizeLimit sizeLimit;
  private final TagLog tagLog;
  private final StockSteps stock;
  private final ProcessorSteps processors;
  private final Emptying emptying;
  private volatile @Nullable ChangeFeed changes;
  private volatile @Nullable Feed feed;

  /** The life of the client and cluster in which the feed was last known to be whole. */
  private volatile Object attachment;

  HazelcastCache(CacheMaps maps, MemberClasses classes, SizeLimit sizeLimit, TagLog tagLog) {
    this.maps = maps;
    this.classes = classes;
    this.sizeLimit = sizeLimit;
    this.tagLog = tagLog;
    stock = new StockSteps(maps, classes);
    processors = new ProcessorSteps(maps, stock);
    emptying = new Emptying(maps, stock.locks(), this::steps);
    attachment = maps.entries().attach();
  }

  @Override
  public Map<Key, byte[]> readAll(Collection<Key> keys) {
    return maps.readAll(keys);
  }

  @Override
  public byte @Nullable [] read(Key key) {
    return maps.read(key);
  }

  @Override
  public Map<Key, Reply> retimeAll(Map<Key, Retiming> retimings) {
    return steps().retimeAll(retimings);
  }

  @Override
  public Iterator<Key> keys() {
    return maps.entries().keys().iterator();
  }

  @Override
  public long size() {
    return maps.entries().call(IMap::size);
  }

  @Override
  public Map<Key, LeaseRecord> leases(Collection<Key> keys) {
    return stock.leases().findAll(keys);
  }

  @Override
  public @Nullable LeaseRecord lease(Key key, long seenToken) {
    return stock.leases().find(key, seenToken);
  }

  @Override
  public Map<Key, LeaseSwap.Result> swapLeases(Map<Key, LeaseSwap> swaps) {
    return steps().swapLeases(swaps);
  }

  @Override
  public void endLeases() {
    emptying.endLeases();
  }

  @Override
  public Map<Key, Reply> writeAll(Map<Key, Change> writes) {
    return steps().writeAll(writes);
  }

  @Override
  public boolean prefersLocks() {
    return !classes.areEverywhere();
  }

  @Override
  public void clear() {
    emptying.clear();
  }

  @Override
  public OptionalLong removeAll(boolean counts, long now) {
    return OptionalLong.of(emptying.removeAll(counts, now));
  }

  @Override
  public @Nullable ServerLock lock(Key key, boolean wait) {
    return stock.locks().lock(key, wait);
  }

  @Override
  public TagLog tagLog() {
    return tagLog;
  }

  @Override
  public void subscribe(Feed target, Feed.Interest interest) {
    ChangeFeed events = changes;
    if (events == null) {
      feed = target;
      if (interest.invalidations()) {
        maps.entries().listen(new Invalidations(target), false);
      }
      events = new ChangeFeed(maps, target);
      changes = events;
      sizeLimit.enforce(maps.entries(), target::invalidated);
    }
    events.watch(interest.changes());
  }

  @Override
  public void cleanUp() {
    Feed target = requireNonNull(feed);
    Object current = maps.entries().attach();
    if (!current.equals(attachment)) {
      attachment = current;
      target.resumed();
    }
    processors.dropPublished();
    classes.survey();
    stock.locks().droppedTtls().restoreIfDue();
    sizeLimit.enforce(maps.entries(), target::invalidated);
  }

  @Override
  public void afterWrite() {
    sizeLimit.noteWrite();
  }

  @Override
  public void close() {
    processors.dropPublished();
    stock.locks().droppedTtls().restoreAll();
    maps.entries().close();
  }

  private Steps steps() {
    return classes.areEverywhere() ? processors : stock;
  }
}
