package io.redcache.lab.conditions;

import io.redcache.hazelcast.DistributedRedCachingProvider;
import io.redcache.lab.cluster.Child;
import io.redcache.lab.cluster.LoopbackRedis;
import io.redcache.lab.cluster.Members;
import io.redcache.redis.RedisRedCachingProvider;
import java.io.IOException;
import java.io.StringReader;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import javax.cache.CacheManager;
import javax.cache.Caching;

/**
 * One server on 127.0.0.1, which this JVM started.
 *
 * @param settings a provider's class name, and then its manager's properties as {@code key=value}
 */
record SharedStore(Child process, List<String> settings, String timeoutKey)
    implements AutoCloseable {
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
            "redcache.cluster.addresses=" + one.address().firstMember()),
        "redcache.cluster.timeout");
  }

  static SharedStore redis(String program) throws IOException {
    LoopbackRedis server = LoopbackRedis.start(program);
    return new SharedStore(
        server.process(),
        List.of(RedisRedCachingProvider.class.getName(), "redcache.redis.uri=" + server.uri()),
        "redcache.redis.timeout");
  }

  /** The settings, and one more. */
  List<String> settingsWith(String more) {
    return Stream.concat(settings.stream(), Stream.of(more)).toList();
  }

  /** Settings for JVMs that start together, and may keep each other from the server for a while. */
  List<String> patientSettings() {
    return settingsWith(timeoutKey + "=30s");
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
