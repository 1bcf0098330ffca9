package io.redcache.contract.store;

import static io.redcache.testing.Call.inParallel;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.redcache.internal.store.TagLog;
import io.redcache.internal.store.TagLog.Mark;
import io.redcache.internal.store.TagLog.Page;
import io.redcache.internal.store.TagLog.Position;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A shared store's log gives every reader the same marks in the same order. */
class StoreTagLogTest extends StoreFixture {
  private TagLog log;

  @BeforeEach
  void findTheLog() {
    log = store.tagLog();
    assumeTrue(log != null);
  }

  @Test
  void aReaderGetsTheMarksAfterItsPositionOrAllOfThem() {
    Position start = log.read(null).end();
    Mark first = new Mark("a:{b} \uD83D", true, -1);
    Mark second = new Mark("", false, Long.MAX_VALUE);

    Page one = log.append(first, start);
    Page two = log.append(second, one.end());

    assertThat(start.epoch()).isNotZero();
    assertThat(one).isEqualTo(new Page(new Position(start.epoch(), 1), List.of(first)));
    assertThat(two).isEqualTo(new Page(new Position(start.epoch(), 2), List.of(second)));
    assertThat(log.read(two.end()).marks()).isEmpty();
    assertThat(log.read(null).marks()).containsExactly(first, second);
    assertThat(log.read(new Position(~start.epoch(), 1)).marks()).containsExactly(first, second);
  }

  @Test
  void equalMarksFromManyThreadsAreAllKept() {
    inParallel(
        4,
        thread ->
            IntStream.range(0, 10).forEach(at -> log.append(new Mark("tag", true, at), null)));

    Page page = log.read(null);
    assertThat(page.end().sequence()).isEqualTo(40);
    assertThat(page.marks()).hasSize(40).filteredOn(mark -> mark.at() == 9).hasSize(4);
  }

  @Test
  void aLogThatHasBeenSetBackBeginsANewEpoch() {
    Position end = log.append(new Mark("tag", true, 1), null).end();

    Page page = log.read(new Position(end.epoch(), end.sequence() + 1));

    assertThat(page.end().epoch()).isNotEqualTo(end.epoch());
  }
}
