package io.redcache.internal.local;

import org.jspecify.annotations.Nullable;

/**
 * Chooses victims by S3-FIFO (Yang and others, SOSP 2023), under which a hit only raises a small
 * counter.
 *
 * <p>A new key goes on probation, in a queue of a tenth of the cache, and leaves from there unless
 * it is used again. That is what keeps a scan out of the main queue, where each use buys a key one
 * more round. A key that returns soon after failing probation goes straight to the main queue.
 */
final class Eviction {
  private static final int PROBATION_DIVISOR = 10;

  /** Locked nodes cannot be evicted. Their owners trim the cache when they unlock them. */
  private static final int MAX_LOCKED_SKIPS = 16;

  /** A node in a bounded cache. */
  static final class Queued extends Node {
    private Queued ahead = this;
    private Queued behind = this;
    private boolean onProbation;

    Queued(Object key, int hash) {
      super(key, hash);
      uses = 0;
    }
  }

  private final long maximumSize;
  private final long probationLimit;
  private final Queued probation = new Queued("probation", 0);
  private final Queued main = new Queued("main", 0);
  private final Ghosts ghosts;
  private long size;
  private long probationSize;
  private volatile boolean overfull;

  Eviction(long maximumSize) {
    this.maximumSize = maximumSize;
    probationLimit = Math.max(1, maximumSize / PROBATION_DIVISOR);
    ghosts = new Ghosts(maximumSize);
  }

  synchronized void add(Node node) {
    enqueue((Queued) node, !ghosts.forget(node.hash));
    resize(1);
  }

  /** Takes a node out, unless {@link #lockVictim} has. */
  synchronized void remove(Node node) {
    Queued queued = (Queued) node;
    if (queued.ahead != queued) {
      dequeue(queued);
      resize(-1);
    }
  }

  /** Takes out a node and locks it, if the cache is over its size and one can be had. */
  @Nullable Node lockVictim() {
    return overfull ? chooseVictim() : null;
  }

  private synchronized @Nullable Node chooseVictim() {
    // Readers raise counters while we lower them, so second chances need a limit.
    long chances = (Node.MAX_USES + 1) * size;
    int skips = 0;
    while (size > maximumSize && skips < MAX_LOCKED_SKIPS) {
      boolean fromProbation = probationSize > probationLimit || probationSize == size;
      Queued oldest = (fromProbation ? probation : main).behind;
      dequeue(oldest);
      if (oldest.uses > 0 && chances-- > 0) {
        oldest.uses = (byte) (fromProbation ? 0 : oldest.uses - 1);
        enqueue(oldest, false);
      } else if (KeyLocks.tryLock(oldest)) {
        if (fromProbation) {
          ghosts.remember(oldest.hash);
        }
        resize(-1);
        return oldest;
      } else {
        enqueue(oldest, fromProbation);
        skips++;
      }
    }
    return null;
  }

  private void resize(int change) {
    size += change;
    if (overfull != (size > maximumSize)) {
      overfull = size > maximumSize;
    }
  }

  private void enqueue(Queued node, boolean onProbation) {
    Queued head = onProbation ? probation : main;
    node.onProbation = onProbation;
    node.ahead = head.ahead;
    node.behind = head;
    head.ahead.behind = node;
    head.ahead = node;
    probationSize += onProbation ? 1 : 0;
  }

  private void dequeue(Queued node) {
    node.ahead.behind = node.behind;
    node.behind.ahead = node.ahead;
    node.ahead = node;
    node.behind = node;
    probationSize -= node.onProbation ? 1 : 0;
  }
}
