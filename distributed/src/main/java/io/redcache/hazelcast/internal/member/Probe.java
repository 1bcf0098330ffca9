package io.redcache.hazelcast.internal.member;

import static java.util.Objects.requireNonNull;

import com.hazelcast.config.MapConfig;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.core.HazelcastInstanceAware;
import com.hazelcast.nio.ObjectDataInput;
import com.hazelcast.nio.ObjectDataOutput;
import com.hazelcast.nio.serialization.DataSerializable;
import io.redcache.internal.store.Lifetime;
import io.redcache.remote.internal.format.Envelope;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * Asks a member whether it can run this release's steps. One without our classes fails to read it.
 */
public final class Probe implements Callable<Integer>, DataSerializable, HazelcastInstanceAware {
  /** What a member answers if its steps are those of this release. */
  public static final int PROTOCOL = 1;

  private static final int UNFIT = 0;

  private @Nullable HazelcastInstance instance;

  public Probe() {}

  @Override
  public Integer call() {
    // Fails unless the jars of the provider and the remote module are there too.
    new Envelope(1, 1, 0, 0, Lifetime.ETERNAL, 0, null).toEntry();
    boolean offloads =
        requireNonNull(instance).getConfig().getMapConfigs().values().stream()
            .anyMatch(Probe::mayOffload);
    return Records.areReadable() && !offloads ? PROTOCOL : UNFIT;
  }

  /** A map store moves a step off its partition's thread, where it is no longer atomic. */
  private static boolean mayOffload(MapConfig map) {
    String name = map.getName();
    boolean mayMatch =
        name.equals("default")
            || name.startsWith("*")
            || name.startsWith("redcache")
            || (name.contains("*") && "redcache".startsWith(name.substring(0, name.indexOf('*'))));
    return mayMatch && map.getMapStoreConfig().isEnabled();
  }

  @Override
  public void setHazelcastInstance(HazelcastInstance instance) {
    this.instance = instance;
  }

  @Override
  public void writeData(ObjectDataOutput out) {}

  @Override
  public void readData(ObjectDataInput in) {}
}
