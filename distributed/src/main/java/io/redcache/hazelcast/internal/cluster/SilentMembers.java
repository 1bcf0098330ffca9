package io.redcache.hazelcast.internal.cluster;

import com.hazelcast.cluster.Member;
import io.redcache.remote.internal.format.Key;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The members that have lately left a request for a lock unanswered. Unlocks do not wait for them,
 * or a caller with a hundred locks would wait a hundred times.
 */
final class SilentMembers {
  private final Connection connection;
  private final Map<UUID, Deadline> silentUntil = new ConcurrentHashMap<>();

  SilentMembers(Connection connection) {
    this.connection = connection;
  }

  void noteSilence(Key key) {
    ownerOf(key).ifPresent(id -> silentUntil.put(id, Deadline.in(connection.timeoutNanos())));
  }

  void noteAnswer(Key key) {
    if (anyAreSilent()) {
      ownerOf(key).ifPresent(silentUntil::remove);
    }
  }

  boolean includeOwnerOf(Key key) {
    return anyAreSilent() && ownerOf(key).filter(silentUntil::containsKey).isPresent();
  }

  private boolean anyAreSilent() {
    silentUntil.values().removeIf(Deadline::hasPassed);
    return !silentUntil.isEmpty();
  }

  private Optional<UUID> ownerOf(Key key) {
    try {
      return Optional.ofNullable(
              connection.instance().getPartitionService().getPartition(key.bytes()).getOwner())
          .map(Member::getUuid);
    } catch (RuntimeException e) {
      return Optional.empty(); // The instance has stopped, so nothing waits for it.
    }
  }
}
