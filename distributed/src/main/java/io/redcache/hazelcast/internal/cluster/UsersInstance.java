package io.redcache.hazelcast.internal.cluster;

import com.hazelcast.client.HazelcastClient;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import javax.cache.CacheException;

/** A member or client that the user started, and stops. */
record UsersInstance(HazelcastInstance instance) implements Target {
  static final String ITSELF = "hazelcast.instance.itself";
  static final String NAME = "hazelcast.instance.name";

  /**
   * How the Spring starter hands over an instance that Boot has started from the manager's file.
   */
  static final String OF_FILE = "io.redcache.hazelcast.instanceOfFile";

  static UsersInstance of(Object property) {
    if (!(property instanceof HazelcastInstance instance)) {
      throw new CacheException(
          ITSELF + " is a " + property.getClass().getName() + "; expected a HazelcastInstance");
    }
    if (!instance.getLifecycleService().isRunning()) {
      throw new CacheException(ITSELF + " has been shut down; expected one that is running");
    }
    return new UsersInstance(instance);
  }

  static UsersInstance named(String name) {
    HazelcastInstance member = Hazelcast.getHazelcastInstanceByName(name);
    HazelcastInstance instance =
        member == null ? HazelcastClient.getHazelcastClientByName(name) : member;
    if (instance == null) {
      throw new CacheException(
          NAME + " is '" + name + "'; expected the name of a member or client that is running");
    }
    return new UsersInstance(instance);
  }

  @Override
  public HazelcastInstance start() {
    return instance;
  }

  @Override
  public String describe() {
    return "the Hazelcast instance '" + instance.getName() + "'";
  }

  @Override
  public boolean isOurs() {
    return false;
  }
}
