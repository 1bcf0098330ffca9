package io.redcache.concurrency;

import static io.redcache.RefreshMode.BUSY_LOCK;
import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.NEW;
import static io.redcache.testing.Values.OLD;
import static io.redcache.testing.Values.WRITTEN;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.redcache.EntrySettings;
import io.redcache.Protection;
import io.redcache.RedCache;
import io.redcache.RedCacheConfiguration;
import io.redcache.testing.Operation;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import javax.cache.integration.CacheLoaderException;

/** A cache in front of a source, and what racing threads do to it. No call returns null. */
final class Stage {
  static final String MISS = "miss";
  static final String CLOSED = "closed";
  static final String DONE = "done";

  private static final String TAG = "tag";

  final RedCache<String, String> cache;
  private final AtomicInteger loads = new AtomicInteger();
  private volatile String source = NEW;
  private long now;

  /** How a race begins. */
  enum Start {
    EMPTY,
    IN_WINDOW,

    /** In its window, in a cache with room for one entry. */
    FULL,
    STALE,
    EXPIRED,
    /** Empty, under full protection but with no waiting. */
    PROTECTED,
    /** Empty, with a policy that tags every entry. */
    TAGGING
  }

  Stage(Start start) {
    var configuration =
        new RedCacheConfiguration<String, String>()
            .setRefreshMode(start == Start.STALE ? BUSY_LOCK : RED);
    if (start == Start.FULL) {
      configuration.setMaximumSize(1);
    } else if (start == Start.PROTECTED) {
      configuration.setProtection(Protection.FULL).setColdKeyWait(Duration.ZERO);
    } else if (start == Start.TAGGING) {
      EntrySettings tagged = EntrySettings.defaults().withTags(TAG);
      configuration.setEntryPolicy((key, value) -> tagged);
    }
    cache = Threadless.cache(start.name(), () -> now, configuration);
    if (start != Start.EMPTY && start != Start.PROTECTED && start != Start.TAGGING) {
      cache.put(KEY, OLD);
    }
    now = SECONDS.toNanos(start == Start.STALE || start == Start.EXPIRED ? 110 : 80);
  }

  int loads() {
    return loads.get();
  }

  String get() {
    return requireNonNullElse(cache.get(KEY), MISS);
  }

  String getThenPut() {
    if (cache.get(KEY) == null) {
      cache.put(KEY, compute(KEY));
    }
    return DONE;
  }

  String load() {
    return cache.get(KEY, this::compute);
  }

  String loadUnlessClosed() {
    try {
      return load();
    } catch (IllegalStateException closed) {
      return CLOSED;
    } catch (CacheLoaderException e) {
      return e.getCause() instanceof IllegalStateException ? CLOSED : e.toString();
    }
  }

  /** Changes the source and then the cache, after which no older value may be read. */
  String changeThenLoad(Operation change) {
    source = WRITTEN;
    change.on(cache, KEY);
    return load();
  }

  /** Changes the source, and then removes the key. */
  String invalidate() {
    source = WRITTEN;
    cache.remove(KEY);
    return DONE;
  }

  String expireThenLoad() {
    source = WRITTEN;
    cache.expire(KEY);
    return load();
  }

  String removeTaggedThenLoad() {
    source = WRITTEN;
    cache.removeTagged(TAG);
    return load();
  }

  String getThenRelease() {
    String found = get();
    cache.release(KEY);
    return found;
  }

  String putAnotherKey() {
    cache.put("other", WRITTEN);
    return DONE;
  }

  String putTwoKeys() {
    cache.putAll(Map.of("first", WRITTEN, "second", WRITTEN));
    return DONE;
  }

  String size() {
    return String.valueOf(cache.estimatedSize());
  }

  String cleanUp() {
    cache.cleanUp();
    return DONE;
  }

  String close() {
    cache.close();
    return DONE;
  }

  private String compute(String key) {
    loads.incrementAndGet();
    return source;
  }
}
