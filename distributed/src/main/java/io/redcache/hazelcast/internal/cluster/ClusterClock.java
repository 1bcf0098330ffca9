package io.redcache.hazelcast.internal.cluster;

import static io.redcache.internal.time.Nanos.MILLISECOND;
import static io.redcache.internal.time.Nanos.SECOND;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.hazelcast.cluster.Member;
import com.hazelcast.config.TopicConfig;
import com.hazelcast.core.HazelcastException;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.IMap;
import com.hazelcast.partition.strategy.StringPartitioningStrategy;
import com.hazelcast.topic.ITopic;
import io.redcache.hazelcast.internal.format.Names;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A time that all nodes agree on, whatever their own clocks say: this JVM's monotonic clock plus a
 * measured difference.
 *
 * <p>A client cannot ask Hazelcast for the cluster's time. But a topic's messages are stamped by
 * the member that owns the topic's partition, so every node can read that one member's clock, the
 * keeper's. The cluster's time is the keeper's plus an offset, kept in a map. The first node to
 * meet a new keeper sets its offset so that the time goes on without a jump. A node that is only
 * starting has no time to carry on, so it leaves that to the others if it can.
 *
 * <p>One thread at a time synchronizes.
 */
final class ClusterClock {
  private static final long PERIOD = 10 * SECOND;
  private static final int SAMPLES = 5;
  private static final long RETRY_PAUSE = 20 * MILLISECOND;

  /** How long a starting node gives the running ones to meet a new keeper. */
  private static final long HANDOVER = 5 * SECOND;

  private final long timeoutNanos;

  private volatile long difference;
  private volatile long synchronizedAt;
  private volatile @Nullable UUID keeper;

  /** The keeper's clock less our monotonic clock, and how far out that may be. */
  private record Sample(long difference, long error) {}

  private record Ping(long id, CompletableFuture<Long> stamp) {}

  ClusterClock(long timeoutNanos) {
    this.timeoutNanos = timeoutNanos;
  }

  long now() {
    return System.nanoTime() + difference;
  }

  /** Synchronizes if that is due, or the keeper has changed. */
  void keepInStep(HazelcastInstance instance) {
    UUID current = keeperOf(instance);
    if (current != null
        && (!current.equals(keeper) || System.nanoTime() - synchronizedAt > PERIOD)) {
      synchronize(instance);
    }
  }

  synchronized void synchronize(HazelcastInstance instance) {
    long began = System.nanoTime();
    do {
      UUID asked = keeperOf(instance);
      Sample sample = bestSample(instance);
      if (asked != null && asked.equals(keeperOf(instance))) {
        adopt(instance, asked, sample);
        return;
      }
      LockSupport.parkNanos(RETRY_PAUSE);
    } while (System.nanoTime() - began < 2 * timeoutNanos);
    throw new HazelcastException("no member owns the partition of the clock");
  }

  private void adopt(HazelcastInstance instance, UUID asked, Sample sample) {
    boolean running = keeper != null;
    long proposed = running ? difference - sample.difference() : 0;
    IMap<String, Long> offsets = instance.getMap(Names.CLOCK);
    if (!running) {
      awaitHandover(offsets, asked);
    }
    Long agreed = offsets.putIfAbsent(asked.toString(), proposed);
    long measured = sample.difference() + (agreed == null ? proposed : agreed);
    // A slow sample must not spoil a good estimate, so move only as far as this one proves.
    difference =
        running
            ? Math.max(measured - sample.error(), Math.min(measured + sample.error(), difference))
            : measured;
    keeper = asked;
    synchronizedAt = System.nanoTime();
  }

  private static void awaitHandover(IMap<String, Long> offsets, UUID next) {
    long began = System.nanoTime();
    while (!offsets.containsKey(next.toString())
        && !offsets.isEmpty()
        && System.nanoTime() - began < HANDOVER) {
      LockSupport.parkNanos(RETRY_PAUSE);
    }
  }

  private Sample bestSample(HazelcastInstance instance) {
    ITopic<Long> topic = topicOf(instance);
    AtomicReference<Ping> pending = new AtomicReference<>(newPing());
    // Subscribed only for now, or every node would hear every other node's pings.
    UUID subscription =
        topic.addMessageListener(
            message -> {
              Ping ping = pending.get();
              if (ping != null && message.getMessageObject() == ping.id()) {
                ping.stamp().complete(message.getPublishTime());
              }
            });
    try {
      Sample best = new Sample(0, Long.MAX_VALUE);
      for (int i = 0; i < SAMPLES; i++) {
        Ping ping = newPing();
        pending.set(ping);
        long sent = System.nanoTime();
        topic.publish(ping.id());
        long stamp = ping.stamp().orTimeout(timeoutNanos, NANOSECONDS).join() * MILLISECOND;
        long halfTrip = (System.nanoTime() - sent) / 2;
        long error = halfTrip + MILLISECOND / 2;
        if (error < best.error()) {
          best = new Sample(stamp + MILLISECOND / 2 - (sent + halfTrip), error);
        }
      }
      return best;
    } finally {
      topic.removeMessageListener(subscription);
    }
  }

  /** A member stamps its own messages, unless the topic was set to global order before its use. */
  private ITopic<Long> topicOf(HazelcastInstance instance) {
    if (!(instance.getLocalEndpoint() instanceof Member)) {
      return instance.getTopic(Names.CLOCK);
    }
    if (keeper == null) {
      String name = StringPartitioningStrategy.getBaseName(Names.ORDERED_CLOCK);
      instance.getConfig().addTopicConfig(new TopicConfig(name).setGlobalOrderingEnabled(true));
    }
    return instance.getTopic(Names.ORDERED_CLOCK);
  }

  private static Ping newPing() {
    return new Ping(UUID.randomUUID().getLeastSignificantBits(), new CompletableFuture<>());
  }

  private static @Nullable UUID keeperOf(HazelcastInstance instance) {
    Member owner = instance.getPartitionService().getPartition(Names.CLOCK).getOwner();
    return owner == null ? null : owner.getUuid();
  }
}
