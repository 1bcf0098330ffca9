package io.redcache.internal.local;

import java.util.concurrent.locks.ReentrantLock;

/**
 * A lock that is held briefly. A waiter spins before it parks, which takes longer than most holders
 * do.
 */
@SuppressWarnings("serial") // It is never serialized.
final class BriefLock extends ReentrantLock {
  private static final int SPINS = 512;

  @Override
  public void lock() {
    if (!tryLock()) {
      for (int spin = 0; spin < SPINS && isLocked(); spin++) {
        Thread.onSpinWait();
      }
      super.lock();
    }
  }
}
