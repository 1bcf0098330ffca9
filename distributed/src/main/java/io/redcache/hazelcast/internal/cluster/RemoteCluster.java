package io.redcache.hazelcast.internal.cluster;

import com.hazelcast.client.HazelcastClient;
import com.hazelcast.client.config.ClientConfig;
import com.hazelcast.client.config.ClientConnectionStrategyConfig.ReconnectMode;
import com.hazelcast.core.HazelcastInstance;
import java.time.Duration;
import java.util.List;

/** A client of the members at some addresses. */
record RemoteCluster(String name, List<String> addresses, Duration timeout) implements Target {
  private static final int HEARTBEATS_PER_TIMEOUT = 5;
  private static final int OUTPUT_THREADS = 8;
  private static final int RETRY_MILLIS = 250;
  private static final int SOCKET_TIMEOUT_MILLIS = 2_000;

  @Override
  public HazelcastInstance start() {
    long millis = timeout.toMillis();
    ClientConfig config = new ClientConfig().setClusterName(name);
    config.setInstanceName(ExitWatch.newInstanceName());
    config.setClassLoader(Lockdown.apply(config::setProperty, config.getSerializationConfig()));
    // An output thread can spin on a silent member's full socket, and starve the connections that
    // share it. So each of the first members gets its own, and keeps it.
    config.setProperty("hazelcast.client.io.output.thread.count", "" + OUTPUT_THREADS);
    config.setProperty("hazelcast.client.io.balancer.interval.seconds", "0");
    config.setProperty("hazelcast.client.invocation.timeout.seconds", "" + timeout.toSeconds());
    config.setProperty("hazelcast.client.heartbeat.timeout", "" + millis);
    config.setProperty("hazelcast.client.heartbeat.interval", "" + millis / HEARTBEATS_PER_TIMEOUT);
    config.getNetworkConfig().setAddresses(addresses).setConnectionTimeout(SOCKET_TIMEOUT_MILLIS);
    config.getNetworkConfig().getAutoDetectionConfig().setEnabled(false);
    // A client that reconnects by itself would use the maps of a restarted cluster before we could
    // configure them again. One that stops fails its calls at once, and is replaced.
    config
        .getConnectionStrategyConfig()
        .setReconnectMode(ReconnectMode.OFF)
        .getConnectionRetryConfig()
        .setClusterConnectTimeoutMillis(millis)
        .setInitialBackoffMillis(RETRY_MILLIS);
    return HazelcastClient.newHazelcastClient(config);
  }

  @Override
  public String describe() {
    return "the Hazelcast cluster '" + name + "' at " + String.join(", ", addresses);
  }

  @Override
  public boolean isOurClient() {
    return true;
  }
}
