package io.redcache.redis.internal.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.redcache.redis.internal.client.Request;
import io.redcache.redis.internal.client.Script;
import io.redcache.remote.internal.format.Key;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * The names in one part of a cache. They share a hash tag, and so a cluster slot, which lets one
 * script use them all. The manual's Redis page lists them.
 */
final class Bucket {
  private static final int FORMAT_VERSION = 1;

  /** A sorted set of the keys that have an entry, or a lease, by when Redis will delete that. */
  static final class Index {
    private final byte[] name;
    private final byte[] itemPrefix;

    private Index(String name, String itemPrefix) {
      this.name = name.getBytes(UTF_8);
      this.itemPrefix = itemPrefix.getBytes(UTF_8);
    }

    byte[] name() {
      return name;
    }

    byte[] item(Key key) {
      return join(itemPrefix, key.bytes());
    }

    /** A call of a script that takes this index, its items, and their keys. */
    Request request(Script script, List<Key> keys) {
      Request request = Request.of(script).key(name);
      keys.forEach(key -> request.key(item(key)).add(key.bytes()));
      return request;
    }
  }

  private final String prefix;
  private final Index entries;
  private final Index leases;
  private final byte[] lockPrefix;
  private final byte[] channelPrefix;

  Bucket(String namespace, String cacheName, int number, int database) {
    prefix =
        "redcache:"
            + FORMAT_VERSION
            + ":{"
            + escape(namespace)
            + ":"
            + escape(cacheName)
            + ":"
            + number
            + "}:";
    entries = new Index(prefix + "entries", prefix + "e:");
    leases = new Index(prefix + "leases", prefix + "l:");
    lockPrefix = (prefix + "x:").getBytes(UTF_8);
    // Unlike keys, channels are common to all databases.
    channelPrefix = (prefix + database + ":").getBytes(UTF_8);
  }

  Index entries() {
    return entries;
  }

  Index leases() {
    return leases;
  }

  byte[] lock(Key key) {
    return join(lockPrefix, key.bytes());
  }

  byte[] tagLog() {
    return (prefix + "tags").getBytes(UTF_8);
  }

  byte[] channel(String topic) {
    return join(channelPrefix, topic.getBytes(UTF_8));
  }

  /** A call of a script that starts with {@code entries.lua}. */
  Request request(Script script, List<Key> keys, BiConsumer<Request, Key> arguments) {
    Request request = Request.of(script).key(entries.name).key(leases.name).add(channelPrefix);
    for (Key key : keys) {
      arguments.accept(request.key(entries.item(key)).key(leases.item(key)).key(lock(key)), key);
    }
    return request;
  }

  /** Works on chars, since UTF-8 would merge names that differ in half a surrogate pair. */
  private static String escape(String text) {
    StringBuilder escaped = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char each = text.charAt(i);
      if (each < 128 && (Character.isLetterOrDigit(each) || "._-".indexOf(each) >= 0)) {
        escaped.append(each);
      } else {
        escaped.append('%').append(HexFormat.of().toHexDigits(each));
      }
    }
    return escaped.toString();
  }

  private static byte[] join(byte[] first, byte[] second) {
    return ByteBuffer.allocate(first.length + second.length).put(first).put(second).array();
  }
}
