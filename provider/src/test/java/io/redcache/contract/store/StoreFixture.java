package io.redcache.contract.store;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.redcache.RedCacheConfiguration;
import io.redcache.internal.statistics.Statistics;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Lifetime;
import io.redcache.internal.store.Slot;
import io.redcache.internal.store.Store;
import io.redcache.internal.store.StoreFactory;
import io.redcache.internal.store.StoreObserver;
import io.redcache.internal.time.Background;
import io.redcache.testing.Backend;
import io.redcache.testing.Caches;
import io.redcache.testing.FakeClock;
import java.net.URI;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** One store on a fake clock, with nothing above it. */
@Tag("contract")
abstract class StoreFixture {
  static final Lifetime LIFETIME =
      new Lifetime(seconds(100), seconds(25), seconds(30), seconds(20), seconds(2), true);

  final FakeClock clock = new FakeClock();
  final Statistics statistics = new Statistics();
  final String name = Caches.uniqueName();
  final Queue<Object> due = new ConcurrentLinkedQueue<>();
  final Queue<Object> changedElsewhere = new ConcurrentLinkedQueue<>();
  Store<Object, Object> store;
  StoreFactory factory;
  private Background background;

  @BeforeEach
  final void openStore() {
    ClassLoader loader = getClass().getClassLoader();
    background = new Background(loader);
    factory =
        Backend.CURRENT.newStoreFactory(
            new StoreFactory.Context(
                URI.create("stores"), loader, Backend.CURRENT.managerProperties(), background));
    statistics.setEnabled(true);
    open(new RedCacheConfiguration<>());
  }

  @AfterEach
  final void closeStore() {
    store.close();
    factory.destroy(name);
    factory.close();
    background.close();
  }

  final void open(RedCacheConfiguration<Object, Object> configuration) {
    store = factory.create(name, configuration.setTimeSource(clock), statistics);
    store.start(
        new StoreObserver<>() {
          @Override
          public void due(Object key) {
            due.add(key);
          }

          @Override
          public void changedElsewhere(Object key, Entry before, Entry after, long at) {
            changedElsewhere.add(key);
          }
        });
  }

  static long seconds(long seconds) {
    return SECONDS.toNanos(seconds);
  }

  final Entry entry(Object value) {
    return new Entry(store.values().pack(value), store.now(), LIFETIME, 1024);
  }

  /** Writes a value, and returns its entry as the store hands it out. */
  final Entry put(Object key, Object value) {
    write(key, entry(value));
    return store.peek(key);
  }

  final void write(Object key, @Nullable Entry entry) {
    try (Slot slot = store.lock(key)) {
      slot.write(entry, store.now());
    }
  }

  final @Nullable Object valueOf(@Nullable Entry entry) {
    return entry == null ? null : store.values().unpack(entry.value());
  }
}
