package io.redcache.redis.testing;

import static io.redcache.redis.testing.RedisProcess.HOST;
import static io.redcache.redis.testing.RedisProcess.await;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A cluster of three masters on 127.0.0.1. */
public final class RedisCluster implements AutoCloseable {
  private static final int MASTERS = 3;
  private static final int SLOTS = 16_384;
  private static final int KEYS_PER_MOVE = 50;
  private static @Nullable RedisCluster shared;

  private final List<RedisProcess> nodes = new ArrayList<>();
  private final List<String> lines =
      new ArrayList<>(
          List.of("cluster-enabled yes", "cluster-port $SPARE", "cluster-node-timeout 60000"));

  /** Starts the masters, with more lines of configuration for each. */
  public RedisCluster(String... more) {
    lines.addAll(List.of(more));
    for (int i = 0; i < MASTERS; i++) {
      RedisProcess node = RedisProcess.start(lines.toArray(String[]::new));
      node.call("CLUSTER", "ADDSLOTSRANGE", SLOTS * i / MASTERS, SLOTS * (i + 1) / MASTERS - 1);
      node.call("CLUSTER", "SET-CONFIG-EPOCH", i + 1);
      introduce(node);
    }
    awaitHealth();
  }

  /** One cluster for all the tests in this JVM that do it no harm. */
  public static synchronized RedisCluster shared() {
    if (shared == null) {
      shared = new RedisCluster();
    }
    return shared;
  }

  public List<RedisProcess> nodes() {
    return nodes;
  }

  /** Names only the first node. */
  public String uri() {
    return nodes.get(0).uri();
  }

  public RedisProcess addReplicaOf(RedisProcess master) {
    RedisProcess replica = RedisProcess.start(lines.toArray(String[]::new));
    introduce(replica);
    awaitHealth();
    replica.call("CLUSTER", "REPLICATE", id(master));
    await(
        "the replica has caught up",
        () -> replica.call("INFO").toString().contains("master_link_status:up"));
    for (RedisProcess node : nodes) {
      await(
          "all know the replica",
          () -> node.call("CLUSTER", "REPLICAS", id(master)).toString().contains(id(replica)));
    }
    return replica;
  }

  /** Moves a slot as {@code redis-cli} does, and runs something when only its keys have moved. */
  public void move(long slot, RedisProcess from, RedisProcess to, Runnable meanwhile) {
    to.call("CLUSTER", "SETSLOT", slot, "IMPORTING", id(from));
    from.call("CLUSTER", "SETSLOT", slot, "MIGRATING", id(to));
    while (from.call("CLUSTER", "GETKEYSINSLOT", slot, KEYS_PER_MOVE) instanceof List<?> keys
        && !keys.isEmpty()) {
      List<Object> migrate =
          new ArrayList<>(List.of("MIGRATE", HOST, to.port(), "", 0, 60_000, "KEYS"));
      migrate.addAll(keys);
      from.call(migrate.toArray());
    }
    meanwhile.run();
    String owner = id(to);
    to.call("CLUSTER", "SETSLOT", slot, "NODE", owner);
    nodes.forEach(node -> node.call("CLUSTER", "SETSLOT", slot, "NODE", owner));
  }

  @Override
  public void close() {
    nodes.forEach(RedisProcess::close);
  }

  private void introduce(RedisProcess node) {
    nodes.forEach(known -> node.call("CLUSTER", "MEET", HOST, known.port(), known.sparePort()));
    nodes.add(node);
  }

  private void awaitHealth() {
    for (RedisProcess node : nodes) {
      await(
          "the cluster has formed",
          () -> {
            String known = node.call("CLUSTER", "NODES").toString();
            return node.call("CLUSTER", "INFO").toString().contains("cluster_state:ok")
                && nodes.stream().allMatch(other -> known.contains(id(other)));
          });
    }
  }

  private static String id(RedisProcess node) {
    return node.call("CLUSTER", "MYID").toString();
  }
}
