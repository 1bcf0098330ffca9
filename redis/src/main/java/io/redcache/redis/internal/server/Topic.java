package io.redcache.redis.internal.server;

import io.redcache.redis.internal.client.Client;
import io.redcache.redis.internal.client.Subscriber;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;

/** One kind of message of a cache, on the channels of all its buckets. */
final class Topic {
  private final Client client;
  private final List<Channel> channels;
  private final Consumer<byte[]> reader;
  private final Consumer<Boolean> wholeness;
  private final Set<Channel> heard = new HashSet<>();
  private final ReentrantLock changing = new ReentrantLock();
  private volatile boolean wanted;
  private boolean closed;

  /**
   * Creates a topic. Both callbacks run on an I/O thread.
   *
   * @param wholeness told when all channels are heard, and when one no longer is
   */
  Topic(
      Client client,
      Buckets buckets,
      String name,
      Consumer<byte[]> reader,
      Consumer<Boolean> wholeness) {
    this.client = client;
    this.reader = reader;
    this.wholeness = wholeness;
    channels = buckets.all().stream().map(bucket -> new Channel(bucket.channel(name))).toList();
  }

  /** Subscribes or unsubscribes. If this throws, nothing is subscribed. */
  void want(boolean subscribed) {
    changing.lock();
    try {
      if (subscribed && !wanted && !closed) {
        subscribe();
      } else if (!subscribed && wanted) {
        unsubscribe();
      }
    } finally {
      changing.unlock();
    }
  }

  void close() {
    changing.lock();
    try {
      closed = true;
      want(false);
    } finally {
      changing.unlock();
    }
  }

  private void subscribe() {
    wanted = true;
    try {
      channels.forEach(channel -> client.subscribe(channel.name, channel));
    } catch (RuntimeException e) {
      unsubscribe();
      throw e;
    }
  }

  private void unsubscribe() {
    wanted = false;
    for (Channel channel : channels) {
      client.unsubscribe(channel.name, channel);
      channel.lost();
    }
  }

  private synchronized void note(Channel channel, boolean isHeard) {
    boolean wasWhole = heard.size() == channels.size();
    if (isHeard && wanted) {
      heard.add(channel);
    } else {
      heard.remove(channel);
    }
    if (wanted && wasWhole != (heard.size() == channels.size())) {
      wholeness.accept(!wasWhole);
    }
  }

  private final class Channel implements Subscriber {
    final byte[] name;

    Channel(byte[] name) {
      this.name = name;
    }

    @Override
    public void subscribed() {
      note(this, true);
    }

    @Override
    public void message(byte[] message) {
      reader.accept(message);
    }

    @Override
    public void lost() {
      note(this, false);
    }
  }
}
