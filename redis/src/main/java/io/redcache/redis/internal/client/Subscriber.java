package io.redcache.redis.internal.client;

/** Hears a channel. It is called on an I/O thread, so it must not block or call the server. */
public interface Subscriber {
  /** From now on every message arrives. */
  void subscribed();

  void message(byte[] message);

  /** Messages are missed from now, or since a link fell silent, until {@link #subscribed}. */
  void lost();
}
