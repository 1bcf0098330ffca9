package io.redcache.internal.event;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.redcache.internal.context.CacheContext;
import io.redcache.internal.context.Thrown;
import io.redcache.internal.store.Entry;
import java.util.List;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import javax.cache.Cache;
import javax.cache.configuration.CacheEntryListenerConfiguration;
import javax.cache.event.CacheEntryCreatedListener;
import javax.cache.event.CacheEntryEvent;
import javax.cache.event.CacheEntryEventFilter;
import javax.cache.event.CacheEntryExpiredListener;
import javax.cache.event.CacheEntryListener;
import javax.cache.event.CacheEntryRemovedListener;
import javax.cache.event.CacheEntryUpdatedListener;
import javax.cache.event.EventType;
import org.jspecify.annotations.Nullable;

/** One listener, with its filter and, if it is asynchronous, its mailbox. */
final class Registration<K, V> {
  /** How long closing waits for a listener, which may be stuck or be waiting for the closer. */
  private static final long PATIENCE_SECONDS = 5;

  /** Each delivery shares it, so that a listener is not closed in the middle of one. */
  private final ReentrantReadWriteLock inUse = new ReentrantReadWriteLock();

  private final CacheContext<K, V> context;
  private final Cache<K, V> source;
  private final CacheEntryListenerConfiguration<K, V> configuration;
  private final CacheEntryListener<? super K, ? super V> listener;
  private final @Nullable CacheEntryEventFilter<? super K, ? super V> filter;
  private final @Nullable Mailbox mailbox;
  private volatile boolean closed;

  Registration(
      CacheContext<K, V> context,
      Cache<K, V> source,
      CacheEntryListenerConfiguration<K, V> configuration) {
    this.context = context;
    this.source = source;
    this.configuration = configuration;
    context.checkPresent("listener's factory", configuration.getCacheEntryListenerFactory());
    listener = configuration.getCacheEntryListenerFactory().create();
    context.checkPresent("listener that a factory creates", listener);
    var filterFactory = configuration.getCacheEntryEventFilterFactory();
    try {
      filter = filterFactory == null ? null : filterFactory.create();
    } catch (RuntimeException e) {
      context.release(listener);
      throw e;
    }
    mailbox = configuration.isSynchronous() ? null : new Mailbox(context);
  }

  CacheEntryListenerConfiguration<K, V> configuration() {
    return configuration;
  }

  boolean isSynchronous() {
    return mailbox == null;
  }

  boolean isCongested() {
    return mailbox != null && mailbox.isCongested();
  }

  boolean wants(EventType type) {
    return switch (type) {
      case CREATED -> listener instanceof CacheEntryCreatedListener;
      case UPDATED -> listener instanceof CacheEntryUpdatedListener;
      case REMOVED -> listener instanceof CacheEntryRemovedListener;
      case EXPIRED -> listener instanceof CacheEntryExpiredListener;
    };
  }

  /** Throws what a synchronous listener throws. */
  void send(K key, Change change) {
    if (wants(change.type())) {
      K own = context.store().keys().copy(key);
      if (mailbox == null) {
        deliver(own, change);
      } else {
        mailbox.post(() -> deliver(own, change));
      }
    }
  }

  void close() {
    closed = true;
    if (mailbox != null) {
      mailbox.clear();
    }
    if (listener instanceof AutoCloseable || filter instanceof AutoCloseable) {
      awaitDeliveries();
    }
    context.release(listener);
    if (filter != listener) {
      context.release(filter);
    }
  }

  private void awaitDeliveries() {
    try {
      // A listener that closes itself cannot wait for its own delivery.
      if (inUse.getReadHoldCount() == 0 && inUse.writeLock().tryLock(PATIENCE_SECONDS, SECONDS)) {
        inUse.writeLock().unlock();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void deliver(K key, Change change) {
    // Only a closer takes the other side, so failing to lock means closed too.
    if (inUse.readLock().tryLock()) {
      try {
        if (!closed) {
          call(event(key, change));
        }
      } finally {
        inUse.readLock().unlock();
      }
    }
  }

  @SuppressWarnings("unchecked") // Events are read-only, so a listener of supertypes may have them.
  private void call(Event<K, V> event) {
    if (!passes(event)) {
      return;
    }
    List<CacheEntryEvent<? extends K, ? extends V>> events = List.of(event);
    switch (event.getEventType()) {
      case CREATED -> ((CacheEntryCreatedListener<K, V>) listener).onCreated(events);
      case UPDATED -> ((CacheEntryUpdatedListener<K, V>) listener).onUpdated(events);
      case REMOVED -> ((CacheEntryRemovedListener<K, V>) listener).onRemoved(events);
      case EXPIRED -> ((CacheEntryExpiredListener<K, V>) listener).onExpired(events);
    }
  }

  private Event<K, V> event(K key, Change change) {
    V value = context.valueOf(change.entry());
    Entry old = change.old();
    V oldValue = null;
    if (old == change.entry()) {
      oldValue = value;
    } else if (old != null && configuration.isOldValueRequired()) {
      oldValue = context.valueOf(old);
    }
    return new Event<>(source, change.type(), key, value, oldValue);
  }

  private boolean passes(Event<K, V> event) {
    try {
      return filter == null || filter.evaluate(event);
    } catch (Throwable e) {
      Thrown.keepInterrupt(e);
      context.warn("a listener's filter failed, so the listener misses the event", e);
      return false;
    }
  }
}
