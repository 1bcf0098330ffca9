package io.redcache.hazelcast.internal.cluster;

import com.hazelcast.config.Config;
import com.hazelcast.config.JoinConfig;
import com.hazelcast.config.NetworkConfig;
import com.hazelcast.core.DistributedObject;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.IMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;

/** A member in this JVM, on a free loopback port, that joins nobody. */
record EmbeddedMember() implements Target {
  /** Partitions spread data over members, and this cluster has one. Fewer make scans cheaper. */
  private static final String PARTITIONS = "23";

  @Override
  public HazelcastInstance start() {
    Config config = new Config(ExitWatch.newInstanceName());
    config.setClusterName("redcache-" + UUID.randomUUID());
    config.setProperty("hazelcast.partition.count", PARTITIONS);
    // Hazelcast's hook would stop the member while the application's hooks are still using it.
    config.setProperty("hazelcast.shutdownhook.enabled", "false");
    config.setClassLoader(Lockdown.apply(config::setProperty, config.getSerializationConfig()));
    NetworkConfig network = config.getNetworkConfig().setPort(0);
    network.getInterfaces().setEnabled(true).addInterface("127.0.0.1");
    JoinConfig join = network.getJoin();
    join.getMulticastConfig().setEnabled(false);
    join.getAutoDetectionConfig().setEnabled(false);
    join.getTcpIpConfig().setEnabled(false);
    return Hazelcast.newHazelcastInstance(config);
  }

  @Override
  public Consumer<HazelcastInstance> save(HazelcastInstance instance) {
    Map<String, Set<Map.Entry<Object, Object>>> maps = new HashMap<>();
    for (DistributedObject object : instance.getDistributedObjects()) {
      if (object instanceof IMap) {
        // The set holds the member's own bytes, and copies an entry only when it is read.
        maps.put(object.getName(), instance.getMap(object.getName()).entrySet());
      }
    }
    return next ->
        maps.forEach(
            (name, entries) ->
                entries.forEach(entry -> next.getMap(name).set(entry.getKey(), entry.getValue())));
  }

  @Override
  public String describe() {
    return "the embedded Hazelcast member";
  }
}
