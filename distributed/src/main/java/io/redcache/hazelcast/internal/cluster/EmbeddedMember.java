package io.redcache.hazelcast.internal.cluster;

import com.hazelcast.config.Config;
import com.hazelcast.config.JoinConfig;
import com.hazelcast.config.NetworkConfig;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import java.util.UUID;

/** A member in this JVM, on a free loopback port, that joins nobody. */
record EmbeddedMember() implements Target {
  /** Partitions spread data over members, and this cluster has one. Fewer make scans cheaper. */
  private static final String PARTITIONS = "23";

  @Override
  public HazelcastInstance start() {
    Config config = new Config(ExitWatch.newInstanceName());
    config.setClusterName("redcache-" + UUID.randomUUID());
    config.setProperty("hazelcast.partition.count", PARTITIONS);
    Lockdown.apply(config::setProperty, config.getSerializationConfig());
    NetworkConfig network = config.getNetworkConfig().setPort(0);
    network.getInterfaces().setEnabled(true).addInterface("127.0.0.1");
    JoinConfig join = network.getJoin();
    join.getMulticastConfig().setEnabled(false);
    join.getAutoDetectionConfig().setEnabled(false);
    join.getTcpIpConfig().setEnabled(false);
    return Hazelcast.newHazelcastInstance(config);
  }

  @Override
  public String describe() {
    return "the embedded Hazelcast member";
  }
}
