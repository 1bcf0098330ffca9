package io.redcache.hazelcast.internal.store;

import com.hazelcast.config.EvictionConfig;
import com.hazelcast.config.EvictionPolicy;
import com.hazelcast.config.InvalidConfigurationException;
import com.hazelcast.config.MapConfig;
import com.hazelcast.config.MaxSizePolicy;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.nio.serialization.HazelcastSerializationException;
import io.redcache.hazelcast.internal.cluster.MemberQueries;
import java.lang.System.Logger.Level;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * What a map needs of the members. Hazelcast never combines two configurations of one map, so ours
 * is a copy of the members' own with the backups and size limit added. Where that cannot be done
 * the members' holds, and the nodes keep the {@linkplain SizeLimit size limit}.
 */
record MapSettings(String mapName, @Nullable Integer backups, OptionalLong maximumSize) {
  private static final System.Logger LOG = System.getLogger("io.redcache");

  private static final String DEFAULT = "default";

  /** Members limit each partition, which is too coarse with fewer entries than this in each. */
  private static final int FEWEST_PER_PARTITION = 10;

  /** The limit of each partition, or zero if the members are not to evict. */
  int entriesPerPartition(HazelcastInstance instance) {
    long share = maximumSize.orElse(0) / instance.getPartitionService().getPartitions().size();
    return share < FEWEST_PER_PARTITION ? 0 : (int) Math.min(share, Integer.MAX_VALUE);
  }

  /** Configures the map, and returns whether the members keep its size limit. */
  boolean applyTo(HazelcastInstance instance) {
    int limit = maximumSize.isEmpty() ? 0 : entriesPerPartition(instance);
    if (backups == null && limit == 0) {
      return false;
    }
    try {
      MapConfig theirs = MemberQueries.configuration(instance).findMapConfig(mapName);
      MapConfig wanted = addedTo(theirs, limit);
      // A pattern in the members' file would hide ours, and one for this very map cannot change.
      if (theirs.getName().equals(DEFAULT)) {
        instance.getConfig().addMapConfig(wanted);
        theirs = wanted;
      }
      boolean limited = limit > 0 && theirs.getEvictionConfig().equals(eviction(limit));
      if (theirs.getBackupCount() != wanted.getBackupCount() || (limit > 0 && !limited)) {
        warn("the members have a configuration '" + theirs.getName() + "' for it");
      }
      return limited;
    } catch (InvalidConfigurationException
        | HazelcastSerializationException
        | SecurityException e) {
      warn("the members' configuration cannot be extended (" + e.getClass().getSimpleName() + ")");
      return false;
    }
  }

  private MapConfig addedTo(MapConfig theirs, int limit) {
    MapConfig config = new MapConfig(theirs).setName(mapName);
    if (backups != null) {
      config.setBackupCount(backups);
    }
    if (limit > 0 && theirs.getEvictionConfig().getEvictionPolicy() == EvictionPolicy.NONE) {
      config.setEvictionConfig(eviction(limit));
    }
    return config;
  }

  private static EvictionConfig eviction(int limit) {
    return new EvictionConfig()
        .setEvictionPolicy(EvictionPolicy.LRU)
        .setMaxSizePolicy(MaxSizePolicy.PER_PARTITION)
        .setSize(limit);
  }

  /** Failing would stop a new release from starting until the whole cluster was restarted. */
  private void warn(String clash) {
    LOG.log(
        Level.WARNING,
        "The map %s keeps the cluster's backups and eviction, which differ from this node's: %s."
                .formatted(mapName, clash)
            + " The nodes trim it to any maximum size themselves, which is slower. Set both in the"
            + " members' configuration, or use a new redcache.namespace or restart the cluster");
  }
}
