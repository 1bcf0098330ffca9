package io.redcache.lab.bench;

import static io.redcache.lab.bench.Subject.CAFFEINE;
import static io.redcache.lab.bench.Subject.EHCACHE;
import static io.redcache.lab.bench.Subject.REDCACHE;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class ScoreboardTest {
  private static String judge(Map<Subject, Double> rates) {
    Scoreboard board = new Scoreboard();
    board.atLeast("Update", "ratio", new Figures(rates).overBestPeer(), 2);
    return board.toString();
  }

  @Test
  void theFasterPeerSetsTheBar() {
    assertThat(judge(Map.of(REDCACHE, 6.0, CAFFEINE, 1.0, EHCACHE, 4.0)))
        .contains("1.50", "MISSED", "0 of 1 targets met");
    assertThat(judge(Map.of(REDCACHE, 8.0, CAFFEINE, 4.0, EHCACHE, 1.0)))
        .contains("1 of 1 targets met");
  }

  @Test
  void leavingAPeerOutDoesNotMeetATarget() {
    assertThat(judge(Map.of(REDCACHE, 6.0, CAFFEINE, 1.0))).contains("0 of 0 targets met");
  }
}
