package io.redcache.spring.internal.cache;

import io.redcache.RedCache;
import java.util.ArrayList;
import java.util.List;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/** The misses of one call that Spring runs itself, on one thread, so that they can be given up. */
public final class ThreadMisses {
  private static final ThreadLocal<@Nullable ThreadMisses> RECORDING = new ThreadLocal<>();

  private record Miss(RedCache<Object, Object> cache, Object key) {}

  private final List<Miss> misses = new ArrayList<>();

  static void record(RedCache<Object, Object> cache, Object key) {
    ThreadMisses recording = RECORDING.get();
    if (recording != null) {
      recording.misses.add(new Miss(cache, key));
    }
  }

  public void startRecording() {
    RECORDING.set(this);
  }

  public void stopRecording() {
    RECORDING.remove();
  }

  /** Gives up those that were not answered, and passes the method's failure to their waiters. */
  public void release(@Nullable Throwable failure) {
    for (Miss miss : misses) {
      try {
        if (failure == null) {
          miss.cache().release(miss.key());
        } else {
          miss.cache().release(miss.key(), new MethodFailure(failure));
        }
      } catch (CacheException e) {
        CacheStep.leaseLeft(miss.cache().getName(), e);
      }
    }
    misses.clear();
  }
}
