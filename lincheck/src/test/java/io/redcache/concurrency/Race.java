package io.redcache.concurrency;

import static io.redcache.concurrency.Stage.CLOSED;
import static io.redcache.concurrency.Stage.DONE;
import static io.redcache.concurrency.Stage.MISS;
import static io.redcache.concurrency.Stage.Start.EMPTY;
import static io.redcache.concurrency.Stage.Start.EXPIRED;
import static io.redcache.concurrency.Stage.Start.FULL;
import static io.redcache.concurrency.Stage.Start.IN_WINDOW;
import static io.redcache.concurrency.Stage.Start.STALE;
import static io.redcache.testing.Operation.CLEAR;
import static io.redcache.testing.Operation.PUT;
import static io.redcache.testing.Operation.REMOVE;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.NEW;
import static io.redcache.testing.Values.OLD;
import static io.redcache.testing.Values.WRITTEN;

import io.redcache.testing.Operation;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Function;

/** Elections and loads against each other, and against writes, removals, eviction and close. */
@SuppressWarnings("ImmutableEnumChecker") // The functions hold no state.
public enum Race {
  ONE_READER_MISSES_EARLY(IN_WINDOW, List.of(Stage::get, Stage::get), Race::oneWasElected),
  ONE_READER_MISSES_A_STALE_VALUE(STALE, List.of(Stage::get, Stage::get), Race::oneWasElected),
  NOBODY_IS_ELECTED_ON_AN_ENTRY_THAT_WAS_REFRESHED(
      IN_WINDOW,
      List.of(Stage::getThenPut, Stage::getThenPut),
      (stage, results) -> stage.loads() == 1),
  EARLY_READS_MAKE_ONE_LOAD(
      IN_WINDOW,
      List.of(Stage::load, Stage::load),
      (stage, results) -> stage.loads() == 1 && results.contains(NEW)),
  READS_OF_AN_EXPIRED_KEY_SHARE_ONE_LOAD(
      EXPIRED, List.of(Stage::load, Stage::load), Race::oneLoadWasShared),
  READS_OF_A_COLD_KEY_SHARE_ONE_LOAD(
      EMPTY, List.of(Stage::load, Stage::load), Race::oneLoadWasShared),

  A_PUT_BEATS_A_REFRESH(IN_WINDOW, PUT),
  A_REMOVAL_BEATS_A_REFRESH(IN_WINDOW, REMOVE),
  A_PUT_BEATS_A_COLD_LOAD(EMPTY, PUT),
  A_REMOVAL_BEATS_A_COLD_LOAD(EMPTY, REMOVE),
  CLEAR_BEATS_A_COLD_LOAD(EMPTY, CLEAR),

  EXPIRE_BEATS_A_REFRESH(
      IN_WINDOW, List.of(Stage::load, Stage::expireThenLoad), Race::changeStands),
  REMOVAL_BY_TAG_BEATS_A_COLD_LOAD(
      Stage.Start.TAGGING, List.of(Stage::load, Stage::removeTaggedThenLoad), Race::changeStands),
  A_PUT_THAT_A_REMOVAL_OVERTOOK_IS_NOT_STORED(
      Stage.Start.PROTECTED,
      List.of(Stage::getThenPut, Stage::invalidate),
      (stage, results) -> stage.load().equals(WRITTEN)),
  A_RELEASE_BEATS_NOBODYS_PUT(
      Stage.Start.PROTECTED,
      List.of(Stage::getThenPut, Stage::getThenRelease),
      (stage, results) -> stage.cache.containsKey(KEY)),

  A_READ_THAT_RACES_EVICTION_GETS_A_VALUE_AND_KEEPS_THE_LIMIT(
      FULL,
      List.of(Stage::load, Stage::putAnotherKey),
      (stage, results) -> {
        stage.cleanUp();
        return List.of(OLD, NEW).contains(results.get(0))
            && stage.cache.estimatedSize() == 1
            && Operation.contents(stage.cache).size() == 1;
      }),
  RECLAIMING_SPARES_THE_ENTRY_THAT_REPLACED_THE_EXPIRED_ONE(
      EXPIRED,
      List.of(Stage::load, Stage::cleanUp),
      (stage, results) -> stage.cache.containsKey(KEY)),
  LOADS_THAT_RACE_CLOSE_END(
      EXPIRED,
      List.of(Stage::loadUnlessClosed, Stage::loadUnlessClosed, Stage::close),
      (stage, results) -> List.of(NEW, CLOSED, DONE).containsAll(results)),

  /** A false claim, which only a switch of threads inside the provider can refute. Keep it last. */
  PUT_ALL_IS_ATOMIC(
      EMPTY, List.of(Stage::putTwoKeys, Stage::size), (stage, results) -> !results.contains("1"));

  final Stage.Start start;

  /** One for each thread. */
  final List<Function<Stage, String>> calls;

  final BiPredicate<Stage, List<String>> outcome;

  Race(
      Stage.Start start,
      List<Function<Stage, String>> calls,
      BiPredicate<Stage, List<String>> outcome) {
    this.start = start;
    this.calls = calls;
    this.outcome = outcome;
  }

  /** A load against a change, which it must neither hide from its author nor undo. */
  Race(Stage.Start start, Operation change) {
    this(start, List.of(Stage::load, stage -> stage.changeThenLoad(change)), Race::changeStands);
  }

  private static boolean changeStands(Stage stage, List<String> results) {
    return results.get(1).equals(WRITTEN) && stage.load().equals(WRITTEN);
  }

  private static boolean oneWasElected(Stage stage, List<String> results) {
    return results.contains(MISS) && results.contains(OLD);
  }

  private static boolean oneLoadWasShared(Stage stage, List<String> results) {
    return stage.loads() == 1 && results.equals(List.of(NEW, NEW));
  }
}
