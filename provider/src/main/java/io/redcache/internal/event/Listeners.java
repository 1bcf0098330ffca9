package io.redcache.internal.event;

import io.redcache.internal.context.CacheContext;
import io.redcache.internal.context.Thrown;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import javax.cache.Cache;
import javax.cache.configuration.CacheEntryListenerConfiguration;
import javax.cache.event.CacheEntryListenerException;
import javax.cache.event.EventType;
import org.jspecify.annotations.Nullable;

/**
 * A cache's listeners.
 *
 * <p>Changes are fired after they are stored and while their key is still locked, so each listener
 * hears a key's events in order. Synchronous listeners run on the thread that made the change, and
 * one that throws keeps no other from hearing. Asynchronous ones are posted to first, so that a
 * write made by a synchronous listener cannot overtake the event that caused it.
 */
public final class Listeners<K, V> {
  private final CacheContext<K, V> context;
  private final Cache<K, V> source;
  private final ReentrantLock lock = new ReentrantLock();
  private volatile List<Registration<K, V>> registrations = List.of();

  public Listeners(CacheContext<K, V> context, Cache<K, V> source) {
    this.context = context;
    this.source = source;
  }

  public boolean isEmpty() {
    return registrations.isEmpty();
  }

  /** Whether a reader should report an expiry itself, and can do so without waiting. */
  public boolean awaitExpiry() {
    List<Registration<K, V>> all = registrations;
    return !all.isEmpty()
        && all.stream().anyMatch(listener -> listener.wants(EventType.EXPIRED))
        && all.stream().noneMatch(Registration::isCongested);
  }

  public List<CacheEntryListenerConfiguration<K, V>> configurations() {
    return registrations.stream().map(Registration::configuration).toList();
  }

  public void register(CacheEntryListenerConfiguration<K, V> configuration) {
    lock.lock();
    try {
      context.checkOpen();
      if (configurations().contains(configuration)) {
        throw new IllegalArgumentException(
            context.about("that listener configuration is already registered"));
      }
      List<Registration<K, V>> next = new ArrayList<>(registrations);
      context.store().watch(true);
      next.add(new Registration<>(context, source, configuration));
      next.sort(Comparator.comparing(Registration::isSynchronous));
      registrations = List.copyOf(next);
    } finally {
      lock.unlock();
    }
  }

  public void deregister(CacheEntryListenerConfiguration<K, V> configuration) {
    lock.lock();
    try {
      List<Registration<K, V>> all = registrations;
      registrations = all.stream().filter(r -> !r.configuration().equals(configuration)).toList();
      all.stream().filter(r -> !registrations.contains(r)).forEach(Registration::close);
      context.store().watch(!registrations.isEmpty());
    } finally {
      lock.unlock();
    }
  }

  /**
   * Tells every listener.
   *
   * @throws CacheEntryListenerException afterwards, if a synchronous listener threw
   */
  public void fire(K key, List<Change> changes) {
    CacheEntryListenerException failure = null;
    for (Registration<K, V> registration : registrations) {
      for (Change change : changes) {
        try {
          registration.send(key, change);
        } catch (Throwable e) {
          Thrown.keepInterrupt(e);
          failure = first(failure, e);
        }
      }
    }
    if (failure != null) {
      throw failure;
    }
  }

  public void close() {
    lock.lock();
    try {
      List<Registration<K, V>> all = registrations;
      registrations = List.of();
      all.forEach(Registration::close);
    } finally {
      lock.unlock();
    }
  }

  private CacheEntryListenerException first(
      @Nullable CacheEntryListenerException earlier, Throwable thrown) {
    if (earlier != null) {
      context.warn("another synchronous listener failed too", thrown);
      return earlier;
    }
    return thrown instanceof CacheEntryListenerException own
        ? own
        : new CacheEntryListenerException(
            context.about("a listener failed, after the change was made: " + thrown), thrown);
  }
}
