package io.redcache.internal.refresh;

import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Counts the unprotected misses of a few keys that still await their put, to tell the puts of a
 * stampede. It goes by hash and forgets freely, since a wrong answer only costs a round trip or one
 * more late refresh.
 */
final class Crowds {
  private static final int PLACES = 64;

  private record Crowd(int hash, int awaited, boolean gathered) {}

  private final AtomicReferenceArray<@Nullable Crowd> crowds = new AtomicReferenceArray<>(PLACES);

  void missed(Object key) {
    int hash = key.hashCode();
    crowds.updateAndGet(
        Math.floorMod(hash, PLACES),
        old -> {
          if (old != null && old.hash() == hash) {
            return new Crowd(hash, old.awaited() + 1, true);
          }
          // Other keys wear a crowd down, so that one which never puts does not keep its place.
          return old != null && old.awaited() > 1
              ? new Crowd(old.hash(), old.awaited() - 1, true)
              : new Crowd(hash, 1, false);
        });
  }

  /** Hears of a put, and says whether it answers one of several misses of its key. */
  boolean put(Object key) {
    int hash = key.hashCode();
    Crowd before =
        crowds.getAndUpdate(
            Math.floorMod(hash, PLACES),
            old -> {
              if (old == null || old.hash() != hash) {
                return old;
              }
              return old.awaited() == 1 ? null : new Crowd(hash, old.awaited() - 1, true);
            });
    return before != null && before.hash() == hash && before.gathered();
  }
}
