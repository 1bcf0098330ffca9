package io.redcache.hazelcast.internal.cluster;

import com.hazelcast.core.HazelcastInstance;
import java.util.function.Consumer;

/** One of the ways to reach a cluster. Managers with equal targets share a connection. */
public interface Target {
  /** Starts the member or client, or returns the user's. */
  HazelcastInstance start();

  /** Says what is being reached, for messages. */
  String describe();

  /** Whether the instance is ours to shut down. */
  default boolean isOurs() {
    return true;
  }

  /** Whether the instance is a client of ours, which is replaced if it loses its cluster. */
  default boolean isOurClient() {
    return false;
  }

  /** Copies the data that would end with an instance, and returns what puts it into another. */
  default Consumer<HazelcastInstance> save(HazelcastInstance instance) {
    return next -> {};
  }
}
