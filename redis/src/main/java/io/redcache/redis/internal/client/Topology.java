package io.redcache.redis.internal.client;

import io.lettuce.core.cluster.SlotHash;
import io.redcache.remote.internal.server.StoreUnreachableException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/**
 * Which master serves each slot, and the link to it. One server, or the master that Sentinel names,
 * serves them all. A cluster is recognized by its greeting, so its URI only has to list some nodes.
 *
 * <p>Lettuce's own cluster and Sentinel connections are not used: with its resending turned off,
 * they stay dead after the first failure.
 */
final class Topology implements AutoCloseable {
  /** The masters by slot, or a single one for all slots. */
  private record Masters(boolean isCluster, List<@Nullable Address> bySlot) {}

  /** The link to one server, replaced when it has closed. */
  private static final class Node {
    final Shared<Dialer.Greeted> dialing = new Shared<>();
    volatile Dialer.@Nullable Greeted current;
  }

  private final RedisUri uri;
  private final Dialer dialer;
  private final Map<Address, Node> nodes = new ConcurrentHashMap<>();
  private final Shared<Masters> discovery = new Shared<>();
  private volatile @Nullable Masters masters;
  private volatile boolean doubted;

  /** The last address that answered, which is asked first. */
  private volatile Address informant;

  Topology(RedisUri uri, Dialer dialer) {
    this.uri = uri;
    this.dialer = dialer;
    informant = uri.addresses().get(0);
  }

  boolean isCluster(Deadline deadline) {
    Masters known = masters;
    return (known != null ? known : refresh(deadline)).isCluster();
  }

  Address masterOf(Request request, Deadline deadline) {
    Masters known = masters;
    if (known == null || doubted) {
      known = refresh(deadline);
    }
    Address master = known.bySlot().get(known.isCluster() ? request.slot() : 0);
    if (master == null) {
      doubt();
      throw new StoreUnreachableException(
          "No node of the Redis cluster serves slot " + request.slot(), null);
    }
    return master;
  }

  List<Address> masters(Deadline deadline) {
    return refresh(deadline).bySlot().stream().filter(Objects::nonNull).distinct().toList();
  }

  Link link(Address address, Deadline deadline) {
    return greeted(address, deadline).link();
  }

  /** Makes the next call look for the masters again. */
  void doubt() {
    doubted = true;
  }

  /** Follows a failover that closed no link, and finds the links that have fallen silent. */
  void check(Duration timeout) {
    if (masters == null) {
      return;
    }
    Set<@Nullable Address> wanted = new HashSet<>(refresh(Deadline.after(timeout)).bySlot());
    nodes.forEach(
        (address, node) -> {
          Dialer.Greeted greeted = node.current;
          if (greeted == null || !greeted.link().isOpen()) {
            if (greeted != null) {
              greeted.link().close();
            }
            if (!wanted.contains(address)) {
              nodes.remove(address, node);
            }
          } else {
            greeted.link().synchronize(Deadline.after(timeout));
          }
        });
  }

  @Override
  public void close() {
    dialer.close();
  }

  private Dialer.Greeted greeted(Address address, Deadline deadline) {
    Node node = nodes.computeIfAbsent(address, unused -> new Node());
    Dialer.Greeted known = node.current;
    if (known != null && known.link().isOpen()) {
      return known;
    }
    return node.dialing.run(
        deadline,
        () -> {
          Dialer.Greeted latest = node.current;
          if (latest == null || !latest.link().isOpen()) {
            if (latest != null) {
              latest.link().close();
            }
            latest = dialer.server(address, deadline);
            node.current = latest;
          }
          return latest;
        });
  }

  private Masters refresh(Deadline deadline) {
    return discovery.run(
        deadline,
        () -> {
          Masters found = discover(deadline);
          masters = found;
          doubted = false;
          return found;
        });
  }

  private Masters discover(Deadline deadline) {
    Set<Address> candidates = new LinkedHashSet<>();
    candidates.add(informant);
    candidates.addAll(uri.addresses());
    Masters known = masters;
    if (known != null && known.isCluster()) {
      known.bySlot().stream().filter(Objects::nonNull).forEach(candidates::add);
    }
    Deque<Address> left = new ArrayDeque<>(candidates);
    while (true) {
      // Halves keep a useful share for each of many nodes, of which few will be silent.
      Deadline share = deadline.share(Math.min(2, left.size()));
      Address candidate = left.remove();
      try {
        Masters found = ask(candidate, share);
        informant = candidate;
        return found;
      } catch (StoreUnreachableException e) {
        if (left.isEmpty()) {
          throw e;
        }
      }
    }
  }

  private Masters ask(Address address, Deadline deadline) {
    try {
      String name = uri.master();
      if (name != null) {
        return only(askSentinel(address, name, deadline), deadline);
      }
      Dialer.Greeted greeted = greeted(address, deadline);
      return greeted.inCluster() ? slots(greeted.link(), deadline) : only(address, deadline);
    } catch (Refusal e) {
      throw e.explained();
    }
  }

  private Address askSentinel(Address sentinel, String name, Deadline deadline) {
    Answer reply =
        dialer.askSentinel(
            sentinel, Request.of("SENTINEL").add("get-master-addr-by-name").add(name), deadline);
    if (reply.size() < 2) {
      throw new CacheException(
          "The Sentinel at %s knows no master of the name after # in %s"
              .formatted(sentinel, RedisKeys.URI.name()));
    }
    return new Address(reply.text(0), (int) reply.number(1));
  }

  private Masters only(Address address, Deadline deadline) {
    Dialer.Greeted greeted = greeted(address, deadline);
    if (!greeted.isMaster()) {
      // It may be promoted, or its name moved to the master, and only a new link would show that.
      greeted.link().close();
      throw new StoreUnreachableException(
          "Redis at " + address + " is a replica, and RedCache needs the master", null);
    }
    return new Masters(false, List.of(address));
  }

  private static Masters slots(Link link, Deadline deadline) {
    Answer ranges = link.call(Request.of("CLUSTER").add("SLOTS"), deadline);
    @Nullable Address[] bySlot = new Address[SlotHash.SLOT_COUNT];
    for (int i = 0; i < ranges.size(); i++) {
      Answer range = ranges.list(i);
      Address master = link.address().sibling(range.list(2).text(0), (int) range.list(2).number(1));
      Arrays.fill(bySlot, (int) range.number(0), (int) range.number(1) + 1, master);
    }
    return new Masters(true, Arrays.asList(bySlot));
  }
}
