package io.redcache.hazelcast.internal.store;

import com.hazelcast.config.EvictionPolicy;
import com.hazelcast.config.InvalidConfigurationException;
import com.hazelcast.config.MapConfig;
import com.hazelcast.config.MaxSizePolicy;
import com.hazelcast.core.HazelcastInstance;
import java.lang.System.Logger.Level;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** What a map needs of the members. With nothing to ask, the members' own configuration holds. */
record MapSettings(String mapName, @Nullable Integer backups, OptionalLong maximumSize) {
  private static final System.Logger LOG = System.getLogger("io.redcache");

  /** Members limit each partition, which is too coarse with fewer entries than this in each. */
  private static final int FEWEST_PER_PARTITION = 10;

  /** The limit of each partition, or zero if the members are not to evict. */
  int entriesPerPartition(HazelcastInstance instance) {
    long share = maximumSize.orElse(0) / instance.getPartitionService().getPartitions().size();
    return share < FEWEST_PER_PARTITION ? 0 : (int) Math.min(share, Integer.MAX_VALUE);
  }

  /** Configures the map, and returns whether the members evict from it. */
  boolean applyTo(HazelcastInstance instance) {
    int limit = maximumSize.isEmpty() ? 0 : entriesPerPartition(instance);
    if (backups == null && limit == 0) {
      return false;
    }
    MapConfig config = new MapConfig(mapName);
    if (backups != null) {
      config.setBackupCount(backups);
    }
    if (limit > 0) {
      config
          .getEvictionConfig()
          .setEvictionPolicy(EvictionPolicy.LRU)
          .setMaxSizePolicy(MaxSizePolicy.PER_PARTITION)
          .setSize(limit);
    }
    try {
      instance.getConfig().addMapConfig(config);
    } catch (InvalidConfigurationException e) {
      // Failing would stop a new release from starting until the whole cluster was restarted.
      LOG.log(
          Level.WARNING,
          "The map "
              + mapName
              + " keeps the size limit and backups that the cluster first gave it, which differ"
              + " from this node's; to change them, use a new redcache.namespace or restart the"
              + " cluster");
    }
    return limit > 0;
  }
}
