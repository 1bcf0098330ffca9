package io.redcache.hazelcast.testing;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.cache.Cache;
import javax.cache.configuration.MutableCacheEntryListenerConfiguration;
import javax.cache.event.CacheEntryCreatedListener;
import javax.cache.event.CacheEntryEvent;
import javax.cache.event.CacheEntryExpiredListener;
import javax.cache.event.CacheEntryRemovedListener;
import javax.cache.event.CacheEntryUpdatedListener;

/** What a node's listener heard, as lines such as {@code UPDATED k old>new}. */
public final class Heard
    implements CacheEntryCreatedListener<String, String>,
        CacheEntryUpdatedListener<String, String>,
        CacheEntryRemovedListener<String, String>,
        CacheEntryExpiredListener<String, String> {
  private final List<String> lines = new CopyOnWriteArrayList<>();

  public static List<String> on(Cache<String, String> cache) {
    Heard heard = new Heard();
    cache.registerCacheEntryListener(
        new MutableCacheEntryListenerConfiguration<>(() -> heard, null, true, true));
    return heard.lines;
  }

  @Override
  public void onCreated(Iterable<CacheEntryEvent<? extends String, ? extends String>> events) {
    events.forEach(event -> note(event, event.getValue()));
  }

  @Override
  public void onUpdated(Iterable<CacheEntryEvent<? extends String, ? extends String>> events) {
    events.forEach(event -> note(event, event.getOldValue() + ">" + event.getValue()));
  }

  @Override
  public void onRemoved(Iterable<CacheEntryEvent<? extends String, ? extends String>> events) {
    events.forEach(event -> note(event, event.getOldValue()));
  }

  @Override
  public void onExpired(Iterable<CacheEntryEvent<? extends String, ? extends String>> events) {
    onRemoved(events);
  }

  private void note(CacheEntryEvent<?, ?> event, String values) {
    lines.add(event.getEventType() + " " + event.getKey() + " " + values);
  }
}
