package io.redcache.redis.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/**
 * A Lua script. One that writes gets a deadline as its last argument, and begins by checking it: a
 * write that its caller has given up, held in a network or a frozen server, must not land after the
 * writes that followed it.
 */
public final class Script {
  private static final String GUARD =
      """
      local clock = redis.call('TIME')
      local millis = clock[1] * 1000 + math.floor(clock[2] / 1000)
      if millis > tonumber(table.remove(ARGV)) then return redis.error_reply('LATE for its caller') end
      """;

  private final byte[] source;
  private final byte[] digest;
  private final boolean writes;

  private Script(String source, boolean writes) {
    this.source = source.getBytes(UTF_8);
    this.writes = writes;
    try {
      byte[] sha = MessageDigest.getInstance("SHA-1").digest(this.source);
      digest = HexFormat.of().formatHex(sha).getBytes(UTF_8);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JVM has SHA-1", e);
    }
  }

  /** A script that is safe to run twice, or late. */
  public static Script repeatable(String source) {
    return new Script(source, false);
  }

  /** A script that runs at most once. It finds the server's time in {@code millis}. */
  public static Script writing(String source) {
    return new Script(GUARD + source, true);
  }

  byte[] source() {
    return source;
  }

  byte[] digest() {
    return digest;
  }

  boolean writes() {
    return writes;
  }
}
