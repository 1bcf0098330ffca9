package io.redcache.internal.local;

import java.util.concurrent.locks.AbstractQueuedSynchronizer;

/**
 * A lock that is held briefly and is not reentrant. A waiter spins before it parks, which takes
 * longer than most holders do. A subclass has its fields in the lock's own cache line.
 */
@SuppressWarnings("serial") // It is never serialized.
class Mutex extends AbstractQueuedSynchronizer {
  private static final int SPINS = 512;

  final boolean tryLock() {
    return tryAcquire(1);
  }

  final void lock() {
    if (!tryLock()) {
      await();
    }
  }

  final void unlock() {
    release(1);
  }

  @Override
  protected final boolean tryAcquire(int unused) {
    return compareAndSetState(0, 1);
  }

  @Override
  protected final boolean tryRelease(int unused) {
    setState(0);
    return true;
  }

  private void await() {
    for (int spin = 0; spin < SPINS; spin++) {
      Thread.onSpinWait();
      if (getState() == 0 && tryLock()) {
        return;
      }
    }
    acquire(1);
  }
}
