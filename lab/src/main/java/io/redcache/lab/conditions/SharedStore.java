package io.redcache.lab.conditions;

import io.redcache.hazelcast.DistributedRedCachingProvider;
import io.redcache.lab.cli.UsageException;
import io.redcache.lab.cluster.Child;
import io.redcache.lab.cluster.Members;
import java.io.IOException;
import java.io.StringReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Properties;
import javax.cache.CacheManager;
import javax.cache.Caching;

/**
 * One server on 127.0.0.1, which this JVM started.
 *
 * @param settings a provider's class name, and then its manager's properties as {@code key=value}
 */
record SharedStore(Child process, List<String> settings) implements AutoCloseable {
  enum Kind {
    HAZELCAST,
    REDIS
  }

  static SharedStore hazelcast() throws IOException, URISyntaxException {
    Members one = new Members(1);
    return new SharedStore(
        one.first(),
        List.of(
            DistributedRedCachingProvider.class.getName(),
            "redcache.cluster.name=" + one.address().clusterName(),
            "redcache.cluster.addresses=" + one.address().firstMember()));
  }

  static SharedStore redis(String program) throws IOException {
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    Child server;
    try {
      server =
          new Child(List.of(program, "--bind", "127.0.0.1", "--port", "" + port, "--save", ""));
    } catch (IOException e) {
      throw new UsageException(
          "Cannot run '"
              + program
              + "'. Install Redis or Valkey, and give its server's path as --redis-server.");
    }
    server.readAfter("Ready to accept connections");
    server.ignoreOutput();
    return new SharedStore(
        server,
        List.of(
            "io.redcache.redis.RedisRedCachingProvider",
            "redcache.redis.uri=redis://127.0.0.1:" + port));
  }

  /** Opens the provider's default manager. */
  static CacheManager connect(List<String> settings) throws IOException {
    System.setProperty("hazelcast.logging.type", "none");
    Properties properties = new Properties();
    properties.load(new StringReader(String.join("\n", settings.subList(1, settings.size()))));
    return Caching.getCachingProvider(settings.get(0)).getCacheManager(null, null, properties);
  }

  @Override
  public void close() {
    process.close();
  }
}
