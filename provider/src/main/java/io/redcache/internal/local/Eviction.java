package io.redcache.internal.local;

import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Chooses victims. Guarded by the lock of {@link Upkeep}.
 *
 * <p>Time passes in <em>epochs</em>, each as long as it takes to add a sixteenth of a full cache. A
 * hit only notes the epoch in its node, and counts a use if that changed. Everything else happens
 * on a miss:
 *
 * <ul>
 *   <li>A new key goes on <em>probation</em>, in a queue that it leaves as a {@linkplain Ghosts
 *       ghost} unless it was used again. That keeps a scan out of the <em>main</em> queue, where
 *       each use buys one more round. These are the queues of S3-FIFO (Yang and others, SOSP 2023).
 *   <li>A ghost that returns enters the main queue only if the key that it would displace has been
 *       idle for longer than the ghost was away. This is the test of LIRS (Jiang and Zhang,
 *       SIGMETRICS 2002). In a loop that is larger than the cache nobody passes it, so a fixed part
 *       of the loop stays and hits.
 *   <li>A ghost that returns at once shows that its queue was just too short, and wins that queue
 *       room from the other. The test is weaker evidence, and wins less: a failure for the main
 *       queue, which is using its room well, and a pass for probation.
 * </ul>
 */
final class Eviction {
  private static final int EPOCHS_PER_FILL = 16;

  /** A ghost younger than this many epochs has returned at once. */
  private static final int AT_ONCE = 2;

  /** The room, in entries, that the main queue wins when a ghost fails the test. */
  private static final double ROOM_FOR_REFUSAL = 0.25;

  /** The room that probation wins when a ghost passes that a longer probation would have kept. */
  private static final double ROOM_FOR_ADMISSION = 0.125;

  /** How many of the main queue's oldest nodes a ghost looks through for one that is unused. */
  private static final int RIVALS = 4;

  private static final double FIRST_SHARE = 0.1;
  private static final double LEAST_SHARE = 0.01;
  private static final double GREATEST_SHARE = 0.9;

  /** Locked nodes cannot be evicted. Their owners trim the cache when they unlock them. */
  private static final int MAX_LOCKED_SKIPS = 16;

  private static final int ON_PROBATION = 4;
  private static final int IN_MAIN = 8;

  private final NodeQueue probation = new NodeQueue(ON_PROBATION);
  private final NodeQueue main = new NodeQueue(IN_MAIN);
  private final Ghosts ghosts = new Ghosts();

  /** Entries that the whole budget could not hold. They count in no queue, and so flush nothing. */
  private final Set<Node> oversized = new LinkedHashSet<>();

  private long limit;

  /** The part of the limit that is meant for probation. */
  private double share = FIRST_SHARE;

  private byte epoch;
  private long addedInEpoch;

  /** The node last written, which is the victim only if there is no other. */
  private @Nullable Node newest;

  Eviction(long limit) {
    this.limit = limit;
  }

  long limit() {
    return limit;
  }

  void setLimit(long limit) {
    this.limit = limit;
  }

  byte epoch() {
    return epoch;
  }

  boolean isOverfull() {
    return weight() > limit || !oversized.isEmpty();
  }

  /** Brings the record of a node up to date. */
  void record(Node node, boolean hasEntry) {
    NodeQueue queue = probation.contains(node) ? probation : main.contains(node) ? main : null;
    boolean counts =
        node instanceof WeighedNode weighed ? reweigh(weighed, queue, hasEntry) : hasEntry;
    if (queue != null) {
      queue.count(node, counts);
      queue.purge();
    } else if (counts) {
      add(node);
    }
    if (!counts && newest == node) {
      newest = null;
    }
  }

  /**
   * Locks a victim, if the cache is over its limit and one can be had. The caller takes its entry
   * and records that.
   */
  @Nullable Node lockVictim() {
    if (!oversized.isEmpty()) {
      for (Node node : oversized) {
        if (KeyLocks.tryLock(node)) {
          return node;
        }
      }
    }
    // Readers count uses while we spend them, so second chances need a limit.
    long chances = (Node.MAX_USES + 1) * count();
    for (int skips = 0; weight() > limit && skips < MAX_LOCKED_SKIPS; ) {
      NodeQueue queue = queueToShorten();
      Node oldest = queue.oldest();
      boolean spared = oldest.uses > 0 && chances-- > 0;
      if (queue == probation && (spared || mainHasRoom())) {
        promoteOldest();
      } else if (spared) {
        oldest.uses--;
        main.rotate();
      } else if ((oldest != newest || count() == 1) && KeyLocks.tryLock(oldest)) {
        queue.takeOldest();
        ghosts.fit(count());
        ghosts.remember(oldest.hash, epoch, queue == main);
        return oldest;
      } else {
        queue.rotate();
        skips++;
      }
    }
    return null;
  }

  /** Takes note of a node's weight, which stops it counting, and says whether it should count. */
  private boolean reweigh(WeighedNode node, @Nullable NodeQueue queue, boolean hasEntry) {
    int weight = node.weight;
    if (queue != null) {
      queue.count(node, false);
    }
    if (weight > node.recordedWeight) {
      newest = node;
    }
    node.recordedWeight = weight;
    boolean fits = weight != WeighedNode.UNKNOWN && weight <= limit;
    if (hasEntry && !fits) {
      oversized.add(node);
    } else if (!oversized.isEmpty()) {
      oversized.remove(node);
    }
    return hasEntry && fits;
  }

  private void add(Node node) {
    double capacity = count() == weight() ? limit : (double) limit * count() / weight();
    long epochLength = Math.max(1, (long) (capacity / EPOCHS_PER_FILL));
    if (++addedInEpoch >= epochLength) {
      addedInEpoch = 0;
      epoch++;
    }
    node.usedIn = epoch;
    node.uses = 0;
    newest = node;
    int ghost = ghosts.take(node.hash);
    (ghost != Ghosts.NONE && readmits(ghost, capacity, epochLength) ? main : probation).add(node);
    if (isProbationLong() && mainHasRoom()) {
      promoteOldest();
    }
  }

  /** Says whether a returning key enters the main queue, and learns from it. */
  private boolean readmits(int ghost, double capacity, long epochLength) {
    int age = Ghosts.age(ghost, epoch);
    boolean fromMain = Ghosts.isFromMain(ghost);
    long away = fromMain ? age : age + probation.count() / epochLength;
    boolean admitted = mainHasRoom() || hasRivalIdleLongerThan(away);
    double room = admitted ? 0 : -ROOM_FOR_REFUSAL;
    if (age < AT_ONCE) {
      room += fromMain ? -1 : 1;
    } else if (admitted && !fromMain && age * epochLength < main.count()) {
      room += ROOM_FOR_ADMISSION;
    }
    share = Math.max(LEAST_SHARE, Math.min(GREATEST_SHARE, share + room / capacity));
    return admitted;
  }

  /** Leaves such a rival at the head of the main queue, to be its next victim. */
  private boolean hasRivalIdleLongerThan(long epochs) {
    for (int looked = 0; looked < RIVALS && main.count() > 0; looked++) {
      Node rival = main.oldest();
      if (rival.uses == 0) {
        // Each span may be out by an epoch, and a tie goes to the rival.
        boolean idle = Byte.toUnsignedInt((byte) (epoch - rival.usedIn)) > epochs + 1;
        if (!idle) {
          main.rotate();
        }
        return idle;
      }
      rival.uses--;
      main.rotate();
    }
    return false;
  }

  private NodeQueue queueToShorten() {
    boolean mainIsSpent = main.count() == 0 || (main.count() == 1 && main.oldest() == newest);
    return isProbationLong() || (mainIsSpent && probation.count() > 0) ? probation : main;
  }

  private void promoteOldest() {
    Node node = probation.takeOldest();
    node.uses = 0;
    main.add(node);
  }

  private boolean isProbationLong() {
    return probation.count() > 1 && probation.weight() > share * limit;
  }

  private boolean mainHasRoom() {
    return main.weight() + 1 < (1 - share) * limit;
  }

  private long count() {
    return (long) probation.count() + main.count();
  }

  private long weight() {
    return probation.weight() + main.weight();
  }
}
