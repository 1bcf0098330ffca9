package io.redcache.hazelcast.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.hazelcast.client.HazelcastClient;
import com.hazelcast.client.config.ClientConfig;
import com.hazelcast.config.Config;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import io.redcache.RedCache;
import io.redcache.hazelcast.DistributedRedCachingProvider;
import io.redcache.remote.Codec;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.UUID;
import javax.cache.Cache;

/** A cluster with a name of its own, whose members talk only to each other, on 127.0.0.1. */
public record Loopback(String name, List<Integer> ports) {
  private static final String MEMBER =
      """
      hazelcast:
        cluster-name: %s
        properties:
          hazelcast.phone.home.enabled: false
          hazelcast.socket.bind.any: false
          hazelcast.partition.count: 23
          hazelcast.wait.seconds.before.join: 0
          hazelcast.max.join.seconds: 60
        network:
          reuse-address: true
          port: {auto-increment: false, port: %d}
          interfaces: {enabled: true, interfaces: [127.0.0.1]}
          join:
            auto-detection: {enabled: false}
            multicast: {enabled: false}
            tcp-ip: {enabled: %b, connection-timeout-seconds: 1, member-list: [%s]}
      """;

  private static final class Shared {
    static final Loopback CLUSTER = of(1);
    static final HazelcastInstance MEMBER = CLUSTER.startHere(0);
  }

  private static final class SharedStock {
    static final Loopback CLUSTER = of(1);
    static final HazelcastInstance MEMBER = CLUSTER.startHereAsStock(0);
  }

  /** As {@link #shared}, on a member that cannot load RedCache's classes. */
  public static Loopback sharedStock() {
    return SharedStock.CLUSTER;
  }

  public static HazelcastInstance sharedStockMember() {
    return SharedStock.MEMBER;
  }

  /** Starts a member in this JVM that cannot load RedCache's classes. */
  public HazelcastInstance startHereAsStock(int index) {
    Config config =
        Config.loadFromStream(new ByteArrayInputStream(memberYaml(index).getBytes(UTF_8)));
    config.setClassLoader(
        new ClassLoader(Loopback.class.getClassLoader()) {
          @Override
          protected Class<?> loadClass(String className, boolean resolve)
              throws ClassNotFoundException {
            if (className.startsWith("io.redcache.")) {
              throw new ClassNotFoundException(className);
            }
            return super.loadClass(className, resolve);
          }
        });
    return Hazelcast.newHazelcastInstance(config);
  }

  /** Starts a client as a user would, which reconnects by itself. The caller shuts it down. */
  public HazelcastInstance startClient() {
    ClientConfig config = new ClientConfig().setClusterName(name);
    config.setProperty("hazelcast.phone.home.enabled", "false");
    config.getNetworkConfig().getAutoDetectionConfig().setEnabled(false);
    ports.forEach(port -> config.getNetworkConfig().addAddress("127.0.0.1:" + port));
    config
        .getConnectionStrategyConfig()
        .getConnectionRetryConfig()
        .setClusterConnectTimeoutMillis(60_000);
    return HazelcastClient.newHazelcastClient(config);
  }

  public static Loopback of(int members) {
    List<Integer> ports = new ArrayList<>();
    while (ports.size() < members) {
      int port = freePort();
      if (!ports.contains(port)) {
        ports.add(port);
      }
    }
    return new Loopback("test-" + UUID.randomUUID(), ports);
  }

  /** A member in this JVM for the tests that do it no harm. It runs until the JVM exits. */
  public static HazelcastInstance sharedMember() {
    return Shared.MEMBER;
  }

  /** The cluster of {@link #sharedMember}. */
  public static Loopback shared() {
    return Shared.CLUSTER; // Initializing the holder starts the member.
  }

  public String addresses() {
    return ports.stream().map(port -> "127.0.0.1:" + port).collect(joining(", "));
  }

  /** The settings of a manager that is a client of this cluster, then further pairs. */
  public Properties client(Object... more) {
    Properties properties = properties(more);
    properties.put("redcache.cluster.name", name);
    properties.put("redcache.cluster.addresses", addresses());
    return properties;
  }

  public static Properties properties(Object... pairs) {
    Properties properties = new Properties();
    for (int i = 0; i < pairs.length; i += 2) {
      properties.put(pairs[i], pairs[i + 1]);
    }
    return properties;
  }

  public String memberYaml(int index) {
    String peers = ports.stream().map(port -> "'127.0.0.1:" + port + "'").collect(joining(", "));
    return MEMBER.formatted(name, ports.get(index), ports.size() > 1, peers);
  }

  public HazelcastInstance startHere(int index) {
    return startHere(memberYaml(index));
  }

  public static HazelcastInstance startHere(String yaml) {
    return Hazelcast.newHazelcastInstance(
        Config.loadFromStream(new ByteArrayInputStream(yaml.getBytes(UTF_8))));
  }

  /** Starts a member in a JVM that has only Hazelcast's jar, and waits until it has joined. */
  public Jvm startStock(int index, String... flags) {
    return startStock(memberYaml(index), flags);
  }

  /** Starts a member in a JVM that has the jars that the manual adds to Hazelcast's. */
  public Jvm startWithOurJars(int index) {
    return start(
        Jvm.classPathOf(
            Hazelcast.class,
            Cache.class,
            RedCache.class,
            Codec.class,
            DistributedRedCachingProvider.class),
        memberYaml(index));
  }

  public static Jvm startStock(String yaml, String... flags) {
    return start(Jvm.jarOf(Hazelcast.class), yaml, flags);
  }

  private static Jvm start(String classPath, String yaml, String... flags) {
    try {
      Path file = Files.writeString(Files.createTempFile("member", ".yaml"), yaml);
      List<String> arguments = new ArrayList<>(Arrays.asList(flags));
      arguments.add("-Dhazelcast.config=" + file);
      arguments.add("com.hazelcast.core.server.HazelcastMemberStarter");
      Jvm member = Jvm.start(classPath, arguments);
      member.await(" is STARTED");
      Files.delete(file);
      return member;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static int freePort() {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Gives settings that have no timeout one that outlasts any stall of the machine. */
  public static Properties patient(Properties settings) {
    settings.putIfAbsent("redcache.cluster.timeout", "90s");
    return settings;
  }
}
