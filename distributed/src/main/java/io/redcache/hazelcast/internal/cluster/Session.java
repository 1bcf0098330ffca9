package io.redcache.hazelcast.internal.cluster;

import com.hazelcast.cluster.Member;
import com.hazelcast.core.HazelcastInstance;

/**
 * A member or client in one life of its cluster. A connection begins another session when it
 * replaces its client, or the client reconnects by itself; maps are then set up again. Sessions
 * compare by identity.
 */
final class Session {
  private final HazelcastInstance instance;
  private final boolean client;

  Session(HazelcastInstance instance) {
    this(instance, !(instance.getLocalEndpoint() instanceof Member));
  }

  private Session(HazelcastInstance instance, boolean client) {
    this.instance = instance;
    this.client = client;
  }

  /** The session of the same client with a cluster that may have restarted. */
  Session next() {
    return new Session(instance, client);
  }

  HazelcastInstance instance() {
    return instance;
  }

  boolean isClient() {
    return client;
  }

  boolean isRunning() {
    return instance.getLifecycleService().isRunning();
  }

  boolean hasPeers() {
    return instance.getCluster().getMembers().size() > 1;
  }
}
