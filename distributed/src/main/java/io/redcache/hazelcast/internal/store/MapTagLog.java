package io.redcache.hazelcast.internal.store;

import static io.redcache.hazelcast.internal.cluster.SharedMap.orForeign;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.hazelcast.map.IMap;
import io.redcache.hazelcast.internal.cluster.SharedMap;
import io.redcache.internal.store.TagLog;
import io.redcache.remote.internal.format.Key;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A tag log in a map of texts: one for its end, and one for each mark.
 *
 * <p>It needs no lock, so a node that dies holds nobody up. An appender claims the place after the
 * end with {@code putIfAbsent}. Whoever wins or loses that place then moves the end over it, so the
 * end never passes a place that is empty. A reader that finds a mark missing, because a member was
 * lost with it, gives only the marks after the gap.
 */
final class MapTagLog implements TagLog {
  private static final Key END = new Key(new byte[] {0});
  private static final HexFormat HEX = HexFormat.of();
  private static final int DIGITS = 2 * Long.BYTES;

  private final SharedMap map;

  MapTagLog(SharedMap map) {
    this.map = map;
  }

  @Override
  public Page read(@Nullable Position after) {
    return page(endNotBefore(after), after);
  }

  @Override
  public Page append(Mark mark, @Nullable Position after) {
    // The random part tells our mark from an equal one, and so shows a repeated request its own
    // work.
    String text =
        hex(mark.at()) + hex(randomId()) + (mark.removes() ? 'R' : 'E') + hexChars(mark.tag());
    while (true) {
      Position end = endNotBefore(after);
      Position next = new Position(end.epoch(), end.sequence() + 1);
      byte[] place = placeOf(next).bytes();
      Object present =
          map.call(log -> orForeign(() -> log.putIfAbsent(place, text, 0, MILLISECONDS)));
      boolean moved = map.call(log -> log.replace(END.bytes(), textOf(end), textOf(next)));
      if (moved && next.sequence() > LENGTH) {
        map.run(
            log ->
                log.delete(placeOf(new Position(end.epoch(), next.sequence() - LENGTH)).bytes()));
      }
      if (present == null || text.equals(present)) {
        Position reached = moved ? next : end();
        if (reached.epoch() == next.epoch() && reached.sequence() - next.sequence() < LENGTH) {
          return page(reached, after);
        }
        map.run(
            log -> log.delete(place)); // We were so slow that the log has left this place behind.
      }
    }
  }

  /** A merge or a lost member can set the end back. Its places would then be used twice. */
  private Position endNotBefore(@Nullable Position reached) {
    Position end = end();
    if (reached == null || reached.epoch() != end.epoch() || reached.sequence() <= end.sequence()) {
      return end;
    }
    map.run(IMap::clear);
    return end();
  }

  private Position end() {
    while (true) {
      Object stored = map.read(END);
      if (stored instanceof String text && text.matches("\\p{XDigit}{32}")) {
        return new Position(numberAt(text, 0), numberAt(text, DIGITS));
      }
      if (stored != null) {
        map.run(log -> log.delete(END.bytes()));
      }
      String first = textOf(new Position(randomId(), 0));
      var unused =
          map.call(log -> orForeign(() -> log.putIfAbsent(END.bytes(), first, 0, MILLISECONDS)));
    }
  }

  private Page page(Position end, @Nullable Position after) {
    boolean continues =
        after != null && after.epoch() == end.epoch() && after.sequence() <= end.sequence();
    long known =
        Math.max(after != null && continues ? after.sequence() : 0, end.sequence() - LENGTH);
    List<Key> places =
        LongStream.rangeClosed(known + 1, end.sequence())
            .mapToObj(sequence -> placeOf(new Position(end.epoch(), sequence)))
            .toList();
    Map<Key, Object> stored = places.isEmpty() ? Map.of() : map.readAll(places);
    List<Mark> marks = new ArrayList<>();
    for (Key place : places) {
      Mark mark = markOf(stored.get(place));
      if (mark == null) {
        marks.clear();
      } else {
        marks.add(mark);
      }
    }
    return new Page(end, marks);
  }

  private static @Nullable Mark markOf(@Nullable Object stored) {
    if (!(stored instanceof String text)) {
      return null;
    }
    try {
      String tag =
          ByteBuffer.wrap(HEX.parseHex(text, 2 * DIGITS + 1, text.length()))
              .asCharBuffer()
              .toString();
      return new Mark(tag, text.charAt(2 * DIGITS) == 'R', numberAt(text, 0));
    } catch (IllegalArgumentException | IndexOutOfBoundsException foreign) {
      return null;
    }
  }

  private static Key placeOf(Position position) {
    return new Key(
        ByteBuffer.allocate(2 * Long.BYTES)
            .putLong(position.epoch())
            .putLong(position.sequence())
            .array());
  }

  private static String textOf(Position position) {
    return hex(position.epoch()) + hex(position.sequence());
  }

  private static String hex(long number) {
    return HEX.toHexDigits(number);
  }

  /** Hazelcast stores text as UTF-8, which would merge the tags that have half a surrogate pair. */
  private static String hexChars(String tag) {
    StringBuilder digits = new StringBuilder();
    tag.chars().forEach(each -> digits.append(HEX.toHexDigits((char) each)));
    return digits.toString();
  }

  private static long numberAt(String text, int from) {
    return HexFormat.fromHexDigitsToLong(text, from, from + DIGITS);
  }

  /** Never zero, since a UUID's variant sets its top bit. */
  private static long randomId() {
    return UUID.randomUUID().getLeastSignificantBits();
  }
}
