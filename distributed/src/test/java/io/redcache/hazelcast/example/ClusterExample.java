package io.redcache.hazelcast.example;

import com.hazelcast.config.Config;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import io.redcache.RedCache;
import io.redcache.RedCacheConfiguration;
import io.redcache.hazelcast.DistributedRedCachingProvider;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import javax.cache.CacheManager;

public class ClusterExample {
  public static void main(String[] args) {
    HazelcastInstance member = startMember();
    int port = member.getCluster().getLocalMember().getAddress().getPort();
    List<RedCache<String, String>> nodes = List.of(startNode(port), startNode(port));

    AtomicInteger loads = new AtomicInteger();
    nodes.parallelStream()
        .forEach(pages -> pages.get("home", key -> "page " + loads.incrementAndGet()));
    System.out.println(nodes.size() + " nodes, " + loads + " load");

    nodes.forEach(pages -> pages.getCacheManager().close());
    member.shutdown();
  }

  /** What each instance of your service does. */
  static RedCache<String, String> startNode(int port) {
    Properties settings = new Properties();
    settings.setProperty("redcache.cluster.name", "example");
    settings.setProperty("redcache.cluster.addresses", "127.0.0.1:" + port);
    CacheManager manager =
        new DistributedRedCachingProvider().getCacheManager(null, null, settings);
    return RedCache.of(
        manager.createCache(
            "pages",
            new RedCacheConfiguration<String, String>()
                .setTypes(String.class, String.class)
                .setTimeToLive(Duration.ofMinutes(1))));
  }

  /** Stands in for your cluster. */
  static HazelcastInstance startMember() {
    Config config = new Config().setClusterName("example");
    config.setProperty("hazelcast.phone.home.enabled", "false");
    config.setProperty("hazelcast.socket.bind.any", "false");
    config.getNetworkConfig().setPort(0).getInterfaces().setEnabled(true).addInterface("127.0.0.1");
    config.getNetworkConfig().getJoin().getMulticastConfig().setEnabled(false);
    config.getNetworkConfig().getJoin().getAutoDetectionConfig().setEnabled(false);
    return Hazelcast.newHazelcastInstance(config);
  }
}
