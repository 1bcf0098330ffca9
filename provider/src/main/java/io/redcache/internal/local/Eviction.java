package io.redcache.internal.local;

import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Chooses victims by S3-FIFO, under which a hit only raises a small counter. */
final class Eviction {
  private static final int PROBATION_DIVISOR = 10;
  private static final int MAX_LOCKED_SKIPS = 16;
  private static final int COUNTED = 2;
  private static final int ON_PROBATION = 4;
  private static final int IN_MAIN = 8;

  private final Deque<Node> probation = new ArrayDeque<>();
  private final Deque<Node> main = new ArrayDeque<>();
  private final Ghosts ghosts;
  private long limit;
  private long size;

  Eviction(long limit) {
    this.limit = limit;
    ghosts = new Ghosts(limit);
  }

  long limit() {
    return limit;
  }

  void setLimit(long limit) {
    this.limit = limit;
  }

  boolean isOverfull() {
    return size > limit;
  }

  void record(Node node, boolean present) {
    if (present == node.has(COUNTED)) {
      return;
    }
    node.set(COUNTED, present);
    size += present ? 1 : -1;
    if (present && !node.has(ON_PROBATION | IN_MAIN)) {
      node.uses = 0;
      enqueue(node, !ghosts.forget(node.hash));
    } else if (probation.size() + main.size() > 2 * size) {
      probation.removeIf(Eviction::dropIfDead);
      main.removeIf(Eviction::dropIfDead);
    }
  }

  @Nullable Node lockVictim() {
    long chances = (Node.MAX_USES + 1) * size;
    int skips = 0;
    while (size > limit && skips < MAX_LOCKED_SKIPS) {
      boolean fromProbation =
          probation.size() > Math.max(1, limit / PROBATION_DIVISOR) || main.isEmpty();
      Node oldest = (fromProbation ? probation : main).remove();
      oldest.set(ON_PROBATION | IN_MAIN, false);
      if (!oldest.has(COUNTED)) {
        continue;
      }
      if (oldest.uses > 0 && chances-- > 0) {
        oldest.uses = (byte) (fromProbation ? 0 : oldest.uses - 1);
        enqueue(oldest, false);
      } else if (KeyLocks.tryLock(oldest)) {
        if (fromProbation) {
          ghosts.remember(oldest.hash);
        }
        return oldest;
      } else {
        enqueue(oldest, fromProbation);
        skips++;
      }
    }
    return null;
  }

  private static boolean dropIfDead(Node node) {
    if (!node.has(COUNTED)) {
      node.set(ON_PROBATION | IN_MAIN, false);
    }
    return !node.has(COUNTED);
  }

  private void enqueue(Node node, boolean onProbation) {
    node.set(onProbation ? ON_PROBATION : IN_MAIN, true);
    (onProbation ? probation : main).add(node);
  }
}
