package io.redcache.redis.internal.server;

import static io.redcache.redis.internal.server.Scripts.eightBytes;

import io.redcache.internal.store.TagLog;
import io.redcache.redis.internal.client.Answer;
import io.redcache.redis.internal.client.Client;
import io.redcache.redis.internal.client.Request;
import io.redcache.redis.internal.client.Script;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** A cache's tag log, as one Redis list. */
final class RedisTagLog implements TagLog {
  private static final int POSITION_BYTES = 2 * Long.BYTES;

  private final Client client;
  private final byte[] name;

  RedisTagLog(Client client, byte[] name) {
    this.client = client;
    this.name = name;
  }

  @Override
  public Page read(@Nullable Position after) {
    return call(Scripts.READ_TAGS, after, Scripts.NOTHING);
  }

  @Override
  public Page append(Mark mark, @Nullable Position after) {
    ByteBuffer out = ByteBuffer.allocate(1 + Long.BYTES + Character.BYTES * mark.tag().length());
    out.put((byte) (mark.removes() ? 1 : 0)).putLong(mark.at()).asCharBuffer().put(mark.tag());
    return call(Scripts.APPEND_TAG, after, out.array());
  }

  private Page call(Script script, @Nullable Position after, byte[] mark) {
    Position known = after == null ? new Position(0, 0) : after;
    long newEpoch = ThreadLocalRandom.current().nextLong() | 1;
    Answer answer =
        client.call(
            Request.of(script)
                .key(name)
                .add(eightBytes(known.epoch()))
                .add(known.sequence())
                .add(eightBytes(newEpoch))
                .add(LENGTH)
                .add(mark));
    List<Mark> marks = new ArrayList<>();
    for (int i = 1; i < answer.size(); i++) {
      ByteBuffer in = ByteBuffer.wrap(answer.bytes(i)).position(POSITION_BYTES);
      boolean removes = in.get() == 1;
      long at = in.getLong();
      marks.add(new Mark(in.asCharBuffer().toString(), removes, at));
    }
    ByteBuffer end = ByteBuffer.wrap(answer.bytes(0));
    return new Page(new Position(end.getLong(), end.getLong()), marks);
  }
}
