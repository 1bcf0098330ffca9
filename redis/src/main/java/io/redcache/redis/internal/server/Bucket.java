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

  private final String prefix;
  private final byte[] index;
  private final byte[] leases;
  private final byte[] locks;
  private final byte[] entryPrefix;
  private final byte[] channelPrefix;

  Bucket(String namespace, String cacheName, int number, int database) {
    prefix =
        "redcache:%s:{%s:%s:%s}:"
            .formatted(FORMAT_VERSION, escape(namespace), escape(cacheName), number);
    index = name("index");
    leases = name("leases");
    locks = name("locks");
    entryPrefix = name("e:");
    // Unlike keys, channels are common to all databases.
    channelPrefix = name(database + ":");
  }

  byte[] index() {
    return index;
  }

  byte[] leases() {
    return leases;
  }

  byte[] locks() {
    return locks;
  }

  byte[] entry(Key key) {
    return join(entryPrefix, key.bytes());
  }

  byte[] tagLog() {
    return name("tags");
  }

  byte[] channel(String topic) {
    return join(channelPrefix, topic.getBytes(UTF_8));
  }

  /** A call of a script that takes the index, some entries, and their keys. */
  Request onIndex(Script script, List<Key> keys) {
    Request request = Request.of(script).key(index);
    keys.forEach(key -> request.key(entry(key)).add(key.bytes()));
    return request;
  }

  /** A call of a script that starts with {@code entries.lua}. */
  Request request(Script script, List<Key> keys, BiConsumer<Request, Key> arguments) {
    Request request = Request.of(script).key(index).key(leases).key(locks).add(channelPrefix);
    keys.forEach(key -> arguments.accept(request.key(entry(key)), key));
    return request;
  }

  private byte[] name(String suffix) {
    return (prefix + suffix).getBytes(UTF_8);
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
