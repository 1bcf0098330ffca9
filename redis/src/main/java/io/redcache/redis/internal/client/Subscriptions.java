package io.redcache.redis.internal.client;

import io.lettuce.core.RedisChannelHandler;
import io.lettuce.core.RedisConnectionStateListener;
import io.lettuce.core.pubsub.RedisPubSubAdapter;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps subscriptions to shard channels alive, on one link for each master.
 *
 * <p>A subscription is lost when its link closes or falls silent, when its slot moves, and when its
 * server is no longer the master. Its subscriber is told at once, and {@link #repair} subscribes
 * again. Messages in between are gone.
 */
final class Subscriptions {
  /** One channel's subscribers, and the link that it is heard on. */
  private static final class Channel {
    final Request subscribe;
    final List<Subscriber> subscribers = new CopyOnWriteArrayList<>();
    private @Nullable Link link;

    Channel(byte[] name) {
      subscribe = Request.of("SSUBSCRIBE").key(name);
    }

    synchronized @Nullable Link link() {
      return link;
    }

    synchronized void join(Subscriber subscriber) {
      subscribers.add(subscriber);
      if (link != null) {
        subscriber.subscribed();
      }
    }

    synchronized void heardOn(Link current) {
      if (link == null) {
        link = current;
        subscribers.forEach(Subscriber::subscribed);
      }
    }

    synchronized void lostOn(Link former) {
      if (link == former) {
        link = null;
        subscribers.forEach(Subscriber::lost);
      }
    }
  }

  private final Topology topology;
  private final Dialer dialer;
  private final Duration timeout;
  private final Map<ByteBuffer, Channel> channels = new ConcurrentHashMap<>();
  private final Map<Address, Link> links = new ConcurrentHashMap<>();
  private final Shared<Link> dialing = new Shared<>();

  Subscriptions(Topology topology, Dialer dialer, Duration timeout) {
    this.topology = topology;
    this.dialer = dialer;
    this.timeout = timeout;
  }

  /** Subscribes. If this throws, the subscriber is still enrolled, and is subscribed later. */
  void add(byte[] name, Subscriber subscriber) {
    subscribe(
        channels.compute(
            ByteBuffer.wrap(name),
            (unused, known) -> {
              Channel channel = known == null ? new Channel(name) : known;
              channel.join(subscriber);
              return channel;
            }));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Until it is answered, messages are dropped here.
  void remove(byte[] name, Subscriber subscriber) {
    channels.computeIfPresent(
        ByteBuffer.wrap(name),
        (unused, channel) -> {
          channel.subscribers.remove(subscriber);
          if (!channel.subscribers.isEmpty()) {
            return channel;
          }
          Link link = channel.link();
          if (link != null) {
            link.send(Request.of("SUNSUBSCRIBE").key(name), false, false, Deadline.after(timeout));
          }
          return null;
        });
  }

  /** Subscribes wherever a subscription is lost, or on a server that is no longer its master. */
  void repair() {
    channels.values().forEach(this::subscribe);
  }

  /** Closes the links that have fallen silent. */
  void check() {
    links.values().removeIf(link -> !link.isOpen());
    links.values().forEach(link -> link.call(Request.of("PING"), Deadline.after(timeout)));
  }

  private void subscribe(Channel channel) {
    Deadline deadline = Deadline.after(timeout);
    while (true) {
      Address master = topology.masterOf(channel.subscribe, deadline);
      Link current = channel.link();
      if (current != null) {
        if (current.address().equals(master) && current.isOpen()) {
          return;
        }
        current.close();
        channel.lostOn(current);
      }
      try {
        Link link = link(master, deadline);
        link.call(channel.subscribe, deadline);
        // The reply comes just before the listener hears of it. One more trip puts us after both.
        link.call(Request.of("PING"), deadline);
        return;
      } catch (Refusal e) {
        if (!e.code().equals("MOVED") || deadline.hasPassed()) {
          throw e;
        }
        topology.doubt();
      }
    }
  }

  private Link link(Address address, Deadline deadline) {
    Link link = links.get(address);
    while (link == null || !link.isOpen() || !link.address().equals(address)) {
      link = dialing.run(deadline, () -> openUnlessOpen(address, deadline));
    }
    return link;
  }

  private Link openUnlessOpen(Address address, Deadline deadline) {
    Link link = links.get(address);
    if (link == null || !link.isOpen()) {
      link = dialer.subscriber(address, deadline, this::listen);
      links.put(address, link);
    }
    return link;
  }

  /** All of this runs on the link's thread, so gains, messages and losses keep their order. */
  private void listen(Link link, StatefulRedisPubSubConnection<byte[], byte[]> connection) {
    connection.addListener(
        new RedisPubSubAdapter<>() {
          @Override
          public void ssubscribed(byte[] name, long count) {
            with(name, channel -> channel.heardOn(link));
          }

          @Override
          public void smessage(byte[] name, byte[] message) {
            with(name, channel -> channel.subscribers.forEach(each -> each.message(message)));
          }

          @Override
          public void sunsubscribed(byte[] name, long count) {
            with(name, channel -> channel.lostOn(link));
          }
        });
    connection.addListener(
        new RedisConnectionStateListener() {
          @Override
          public void onRedisDisconnected(RedisChannelHandler<?, ?> handler) {
            channels.values().forEach(channel -> channel.lostOn(link));
            link.close();
          }
        });
  }

  private void with(byte[] name, Consumer<Channel> action) {
    Channel channel = channels.get(ByteBuffer.wrap(name));
    if (channel != null) {
      action.accept(channel);
    }
  }
}
