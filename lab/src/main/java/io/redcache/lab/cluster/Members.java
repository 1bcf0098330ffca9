package io.redcache.lab.cluster;

import com.hazelcast.core.server.HazelcastMemberStarter;
import io.redcache.RedCache;
import io.redcache.hazelcast.DistributedRedCachingProvider;
import io.redcache.remote.Codec;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.UUID;
import javax.cache.Cache;

/** Members on loopback. Hazelcast's own JCache needs its API and the lab's classes on them. */
public final class Members implements AutoCloseable {
  private static final String XML =
      """
      <hazelcast xmlns="http://www.hazelcast.com/schema/config">
        <cluster-name>%s</cluster-name>
        <properties>
          <property name="hazelcast.phone.home.enabled">false</property>
          <property name="hazelcast.socket.bind.any">false</property>
          <property name="hazelcast.wait.seconds.before.join">0</property>
        </properties>
        <network>
          <port auto-increment="false">%d</port>
          <interfaces enabled="true"><interface>127.0.0.1</interface></interfaces>
          <join>
            <auto-detection enabled="false"/>
            <multicast enabled="false"/>
            <tcp-ip enabled="true"><member>%s</member></tcp-ip>
          </join>
        </network>
      </hazelcast>
      """;

  /**
   * Where a client finds the cluster.
   *
   * @param clusterName its name
   * @param firstMember a host and port
   */
  public record Address(String clusterName, String firstMember) {}

  /** Whether the members have RedCache's classes. */
  enum Kind {
    WITH_JARS,
    STOCK
  }

  private final String classPath;
  private final List<Child> running = new ArrayList<>();
  private final Address address;

  /** Starts so many stock members. */
  public Members(int count) throws IOException, URISyntaxException {
    this(count, Kind.STOCK);
  }

  Members(int count, Kind kind) throws IOException, URISyntaxException {
    List<Class<?>> needed =
        new ArrayList<>(List.of(HazelcastMemberStarter.class, Cache.class, OnMembers.class));
    if (kind == Kind.WITH_JARS) {
      needed.addAll(List.of(RedCache.class, Codec.class, DistributedRedCachingProvider.class));
    }
    StringJoiner jars = new StringJoiner(File.pathSeparator);
    for (Class<?> each : needed) {
      jars.add(jar(each).toString());
    }
    classPath = jars.toString();
    int firstPort;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      firstPort = free.getLocalPort();
    }
    address = new Address("lab-" + UUID.randomUUID(), "127.0.0.1:" + firstPort);
    for (int size = 1; size <= count; size++) {
      start(size == 1 ? firstPort : 0, "Members {size:" + size);
    }
  }

  /** {@return the process of the member at {@link #address}} */
  public Child first() {
    return running.get(0);
  }

  /** {@return where a client finds them} */
  public Address address() {
    return address;
  }

  @Override
  public void close() {
    running.forEach(Child::close);
  }

  private void start(int port, String joined) throws IOException, URISyntaxException {
    Path file = Files.createTempFile("redcache-member", ".xml");
    try {
      Files.writeString(file, XML.formatted(address.clusterName(), port, address.firstMember()));

      Child member =
          new Child(
              classPath, "-Dhazelcast.config=" + file, HazelcastMemberStarter.class.getName());
      running.add(member);
      member.readAfter(joined);
      member.readAfter(" is STARTED");
      member.ignoreOutput();
    } finally {
      Files.delete(file);
    }
  }

  private static Path jar(Class<?> member) throws URISyntaxException {
    return Path.of(member.getProtectionDomain().getCodeSource().getLocation().toURI());
  }
}
