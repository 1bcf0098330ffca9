package io.redcache.contract.protection;

import static io.redcache.RefreshMode.OFF;
import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.NEW;
import static io.redcache.testing.Values.entries;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The cache says when it is not helping, once, with the line to add. */
class AdviceTest extends ProtectedFixture {
  @Test
  void manyCallersThatAnswerOneMissAreToldOfFullProtection() {
    open(config(RED));

    stampede(KEY);
    stampede("other");

    assertThat(logs.messages())
        .singleElement()
        .asString()
        .contains("redcache.caches." + cache.getName() + ".protection=full");
    assertLogged();
  }

  @Test
  void whereFullProtectionWouldGiveWayTheyAreToldOfTheWait() {
    open(config(OFF));

    stampede(KEY);

    assertThat(logs.messages()).singleElement().asString().contains(".cold-key-wait=5s");
  }

  @Test
  void earlyMissesThatNoPutAnswersAreToldOfModeOff() {
    open(config(RED));
    cache.putAll(entries(30));
    clock.moveTo(76);

    entries(30)
        .keySet()
        .forEach(
            key -> {
              cache.get(key);
              clock.advance(0.5);
            });

    assertThat(logs.messages()).singleElement().asString().contains(".mode=off");
  }

  @Test
  void aLoadersSettingOnACacheThatRunsNoLoadsIsNamed() {
    open(config(RED).setHardTimeout(ofHours(1)));

    entries(110).keySet().forEach(this::read);

    assertThat(logs.messages()).singleElement().asString().contains("hard-timeout", "sync = true");
  }

  @Test
  void aHealthyCacheHearsNothing() {
    open(config(RED).setHardTimeout(ofHours(1)));
    cache.get(KEY, source::load);

    for (int round = 0; round < 3; round++) {
      entries(60).keySet().forEach(this::read);
      clock.advance(80);
    }

    assertThat(statistics().getEarlyMisses()).isEqualTo(120);
    assertThat(logs.messages()).isEmpty();
  }

  private void stampede(String key) {
    IntStream.range(0, 12).forEach(i -> cache.get(key));
    IntStream.range(0, 12).forEach(i -> cache.put(key, NEW));
  }
}
