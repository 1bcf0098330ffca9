package io.redcache.redis.internal.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.redcache.redis.internal.client.Script;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Objects;

/** The Lua files beside this class. Each says what it takes and answers. */
final class Scripts {
  static final Script READ = Script.repeatable(text("read"));
  static final Script WRITE = onEntries("write");
  static final Script RETIME = onEntries("retime");
  static final Script SWAP_LEASES = onEntries("swap-leases");
  static final Script SWEEP = onEntries("sweep");
  static final Script LOCK = Script.writing(text("lock"));
  static final Script UNLOCK = Script.writing(text("unlock"));
  static final Script RENEW_LOCK = Script.writing(text("renew-lock"));
  static final Script TRIM = Script.writing(text("trim"));
  static final Script FORGET = Script.repeatable(text("forget"));
  static final Script READ_TAGS = Script.repeatable(text("tag-log"));
  static final Script APPEND_TAG = Script.writing(text("tag-log"));

  /** Stands for nothing, since a script's argument cannot be nil. */
  static final byte[] NOTHING = {};

  private Scripts() {}

  /** A token, an id or an instant, which a Lua number could not hold. */
  static byte[] eightBytes(long number) {
    return ByteBuffer.allocate(Long.BYTES).putLong(number).array();
  }

  private static Script onEntries(String name) {
    return Script.writing(text("entries") + text(name));
  }

  private static String text(String name) {
    try (InputStream in = Scripts.class.getResourceAsStream(name + ".lua")) {
      return new String(Objects.requireNonNull(in, name).readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
