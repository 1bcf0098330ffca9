package io.redcache.internal.local;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A lock for each key, in one field of its node, so that unrelated keys never wait for each other.
 *
 * <p>The field holds null when free, the owning thread, an {@link Awaited} owner, or {@link
 * Node#RETIRED} once the node has left the table. Contenders queue at a turnstile that exists only
 * while they do. Just the one at its head waits on the node, so an unlock wakes one thread.
 */
final class KeyLocks {

  /** Most locks are held for less time than it takes to park. */
  private static final int SPINS = 128;

  private record Awaited(Thread owner, Thread waiter) {}

  private record Turnstile(ReentrantLock queue, int threads) {}

  private final Map<Node, Turnstile> turnstiles = new ConcurrentHashMap<>();
  private final Table table;

  KeyLocks(Table table) {
    this.table = table;
  }

  static boolean tryLock(Node node) {
    return node.replaceLock(null, Thread.currentThread());
  }

  static boolean isHeldByCurrentThread(Node node) {
    Object state = node.lock;
    return (state instanceof Awaited awaited ? awaited.owner() : state) == Thread.currentThread();
  }

  private static boolean isRetired(Node node) {
    return node.lock == Node.RETIRED;
  }

  /** Unlocks a node, and takes it out of the table if it has neither an entry nor a lease. */
  void unlock(Node node) {
    do {
      if (node.state == null && node.replaceState(null, Node.RETIRED)) {
        table.remove(node);
        wake(node.swapLock(Node.RETIRED));
        return;
      }
      wake(node.swapLock(null));
      // Whoever has just given up the lease found the node locked, and left it to us.
    } while (node.state == null && tryLock(node));
  }

  /** Takes a node out of the table if it is empty, or leaves that to the holder of its lock. */
  void retireIfEmpty(Node node) {
    if (node.state == null && tryLock(node)) {
      unlock(node);
    }
  }

  /** Waits for a lock that this thread does not hold. Returns false if the node was retired. */
  boolean lock(Node node) {
    for (int spin = 0; spin < SPINS && !isRetired(node); spin++) {
      if (node.lock == null && tryLock(node)) {
        return true;
      }
      Thread.onSpinWait();
    }
    if (isRetired(node)) {
      return false;
    }
    ReentrantLock queue = turnstiles.merge(node, newTurnstile(), KeyLocks::join).queue();
    queue.lock();
    try {
      return await(node);
    } finally {
      queue.unlock();
      turnstiles.computeIfPresent(node, (unused, turnstile) -> leave(turnstile));
    }
  }

  private static boolean await(Node node) {
    boolean interrupted = false;
    try {
      while (!tryLock(node)) {
        Object state = node.lock;
        if (state == Node.RETIRED) {
          return false;
        } else if (state instanceof Thread owner) {
          node.replaceLock(owner, new Awaited(owner, Thread.currentThread()));
        } else if (state != null) {
          LockSupport.park(node);
          interrupted |= Thread.interrupted();
        }
      }
      return true;
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private static void wake(@Nullable Object state) {
    if (state instanceof Awaited awaited) {
      LockSupport.unpark(awaited.waiter());
    }
  }

  private static Turnstile newTurnstile() {
    return new Turnstile(new ReentrantLock(), 1);
  }

  private static Turnstile join(Turnstile existing, Turnstile arriving) {
    return new Turnstile(existing.queue(), existing.threads() + arriving.threads());
  }

  private static @Nullable Turnstile leave(Turnstile turnstile) {
    return turnstile.threads() == 1
        ? null
        : new Turnstile(turnstile.queue(), turnstile.threads() - 1);
  }
}
