package io.redcache.spring.internal.methods;

import io.redcache.EntrySettings;
import io.redcache.internal.jcache.Lookup;
import io.redcache.spring.internal.cache.CacheStep;
import io.redcache.spring.internal.cache.ChangeCounts;
import io.redcache.spring.internal.cache.SpringCache;
import io.redcache.spring.internal.methods.Invocation.Read;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheErrorHandler;

/** One cache's miss in one call, from the read until it is answered or given up. */
final class MissedRead {

  private final Read read;
  private final @Nullable Lookup<Object> lookup;
  private final @Nullable ChangeCounts changes;
  private final long changesAtMiss;
  private volatile boolean ended;

  /** The lookup is null if the read failed and the error handler let that pass. */
  MissedRead(Read read, @Nullable Lookup<Object> lookup) {
    this.read = read;
    this.lookup = lookup;
    changes = read.cache().changes();
    changesAtMiss = changes == null ? 0 : changes.of(read.key());
  }

  Read read() {
    return read;
  }

  /** The step that stores a result. It may run after the miss was given up. */
  CacheStep answer(@Nullable Object result, EntrySettings settings, CacheErrorHandler handler) {
    SpringCache cache = read.cache();
    return new CacheStep(
        cache,
        read.key(),
        () -> store(cache.toStoreValue(result), settings),
        () -> {},
        e -> handler.handleCachePutError(e, cache, read.key(), result));
  }

  /** The step that gives the miss up, unless it has ended. */
  Optional<CacheStep> end(BiConsumer<Read, Lookup<Object>> ending) {
    Lookup<Object> open = ended ? null : lookup;
    if (open == null) {
      return Optional.empty();
    }
    ended = true;
    return Optional.of(CacheStep.endLease(read.cache(), () -> ending.accept(read, open)));
  }

  private void store(Object value, EntrySettings settings) {
    if (isOvertaken()) {
      return;
    }
    if (lookup == null) {
      read.cache().getNativeCache().put(read.key(), value, settings);
    } else {
      lookup.put(value, settings);
    }
    ended = true;
    if (isOvertaken()) { // By a change that may have come between the check and the put.
      read.cache().getNativeCache().remove(read.key());
    }
  }

  private boolean isOvertaken() {
    return changes != null && changes.of(read.key()) != changesAtMiss;
  }
}
