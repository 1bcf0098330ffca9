package io.redcache.redis.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.cluster.SlotHash;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.output.NestedMultiOutput;
import io.lettuce.core.protocol.AsyncCommand;
import io.lettuce.core.protocol.Command;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A command or a script call, whose keys share one cluster slot. */
public final class Request {
  private final CommandType type;
  private final @Nullable Script script;
  private final List<byte[]> keys = new ArrayList<>();
  private final List<byte[]> arguments = new ArrayList<>();

  private Request(CommandType type, @Nullable Script script) {
    this.type = type;
    this.script = script;
  }

  /** A plain command, which must be safe to run twice. */
  public static Request of(String command) {
    return new Request(CommandType.valueOf(command), null);
  }

  public static Request of(Script script) {
    return new Request(CommandType.EVALSHA, script);
  }

  /** Adds a key. All keys are sent ahead of the other arguments. */
  public Request key(byte[] key) {
    keys.add(key);
    return this;
  }

  public Request add(byte[] argument) {
    arguments.add(argument);
    return this;
  }

  public Request add(String argument) {
    return add(argument.getBytes(UTF_8));
  }

  public Request add(long argument) {
    return add(Long.toString(argument));
  }

  int slot() {
    return keys.isEmpty() ? 0 : SlotHash.getSlot(keys.get(0));
  }

  boolean writes() {
    return script != null && script.writes();
  }

  /**
   * A command for one try.
   *
   * @param withSource whether to send a script itself, for a server that does not know its digest
   * @param deadlineMillis after when, on the server's clock, a script must not write
   */
  AsyncCommand<byte[], byte[], List<Object>> toCommand(boolean withSource, long deadlineMillis) {
    CommandArgs<byte[], byte[]> all = new CommandArgs<>(ByteArrayCodec.INSTANCE);
    if (script != null) {
      all.add(withSource ? script.source() : script.digest()).add(keys.size());
    }
    keys.forEach(all::add);
    arguments.forEach(all::add);
    if (writes()) {
      all.add(deadlineMillis);
    }
    return new AsyncCommand<>(
        new Command<>(
            withSource ? CommandType.EVAL : type,
            new NestedMultiOutput<>(ByteArrayCodec.INSTANCE),
            all));
  }
}
