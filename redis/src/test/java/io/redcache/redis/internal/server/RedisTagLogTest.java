package io.redcache.redis.internal.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.internal.store.TagLog;
import io.redcache.internal.store.TagLog.Mark;
import io.redcache.internal.store.TagLog.Page;
import io.redcache.internal.store.TagLog.Position;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RedisTagLogTest extends ServerFixture {
  private static final Mark FIRST = new Mark("", true, -1);
  private static final Mark SECOND = new Mark("{\ud800:*", false, Long.MAX_VALUE);

  private final TagLog log = cache.tagLog();

  @Test
  void aReaderGetsWhatItHasNotSeen() {
    Position start = log.read(null).end();
    Position middle = log.append(FIRST, start).end();
    Page last = log.append(SECOND, middle);

    assertThat(last).isEqualTo(new Page(new Position(start.epoch(), 2), List.of(SECOND)));
    assertThat(log.read(start).marks()).containsExactly(FIRST, SECOND);
    assertThat(log.read(null).marks()).containsExactly(FIRST, SECOND);
    assertThat(log.read(last.end()).marks()).isEmpty();
  }

  @Test
  void onlyTheLatestMarksAreKept() {
    Position end = null;
    for (int i = 0; i <= TagLog.LENGTH; i++) {
      end = log.append(new Mark("tag", true, i), end).end();
    }

    assertThat(log.read(null).marks())
        .hasSize(TagLog.LENGTH)
        .first()
        .isEqualTo(new Mark("tag", true, 1));
  }

  @ParameterizedTest
  @ValueSource(strings = {"DEL", "RPOP"})
  void aLogThatIsLostOrSetBackStartsANewEpoch(String loss) {
    Position seen = log.append(FIRST, null).end();

    redis.call(loss, prefix + "tags");
    Page page = log.append(SECOND, seen);

    assertThat(page.end().epoch()).isNotIn(0L, seen.epoch());
    assertThat(page.end().sequence()).isOne();
    assertThat(log.read(seen).marks()).containsExactly(SECOND);
  }
}
