package io.redcache.contract.store;

import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.NEW;
import static io.redcache.testing.Values.OLD;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.internal.store.Condition;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.KeyState;
import io.redcache.internal.store.Lease;
import io.redcache.internal.store.Lease.Holder;
import io.redcache.internal.store.LeaseRequest;
import io.redcache.internal.store.Lifetime;
import io.redcache.internal.store.Slot;
import io.redcache.internal.store.TagLog.Position;
import io.redcache.internal.store.Tags;
import io.redcache.internal.store.Write;
import io.redcache.internal.store.Written;
import io.redcache.internal.store.Written.Status;
import io.redcache.testing.Call;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Elections and writes, each made if and only if its condition holds. */
class StoreStepsTest extends StoreFixture {
  private static final Lifetime PLAIN =
      new Lifetime(seconds(100), seconds(25), seconds(30), 0, 0, false);
  private static final Tags TAGS = new Tags(List.of("tenant:7", ""), new Position(-3, 5));

  /** What a key may hold when a write arrives. */
  enum Held {
    NOTHING,
    FRESH,
    IN_WINDOW,
    EXPIRED,
    ABSENCE,
    MISSED_EARLY,
    WIDENED,
    TAGGED
  }

  private record Case(String key, @Nullable Entry before, Write write) {}

  /** Every condition over every kind of entry, against the rules in {@link Write}. */
  @ParameterizedTest(name = "in bulk: {0}")
  @ValueSource(booleans = {true, false})
  void aWriteFollowsItsConditionAndKeepsWhatItShould(boolean bulk) {
    List<Case> cases = new ArrayList<>();
    for (Held held : Held.values()) {
      for (String condition :
          List.of("routine", "absent", "holds", "holds another", "unchanged", "changed")) {
        for (String change : List.of("store", "keep", "delete")) {
          cases.add(stage(held, condition, change));
        }
      }
    }
    Map<Object, Write> writes = new HashMap<>();
    cases.forEach(each -> writes.put(each.key(), each.write()));
    Map<Object, Written> results = bulk ? store.writeAll(writes) : Map.of();

    for (Case each : cases) {
      check(each, bulk ? results.get(each.key()) : store.write(each.key(), each.write()));
    }
  }

  @Test
  void anElectionIsWonOnlyByOneWhoSawTheEntryAndItsLease() {
    Entry old = put(KEY, OLD);
    Entry seen = put(KEY, NEW);
    LeaseRequest first = request(seen, null, 1, Holder.CALLER);

    KeyState outdated = store.elect(KEY, request(old, null, 7, Holder.CALLER));
    assertThat(outdated.lease()).isNull();
    assertThat(valueOf(outdated.entry())).isEqualTo(NEW);
    assertThat(store.elect(KEY, request(null, null, 8, Holder.CALLER)).lease()).isNull();
    assertThat(store.elect(KEY, first).grants(first)).isTrue();
    assertThat(store.elect(KEY, request(seen, null, 2, Holder.LOAD)).lease())
        .isEqualTo(first.lease());
    LeaseRequest second = request(seen, first.lease(), 3, Holder.LOAD);
    assertThat(store.elect(KEY, second).grants(second)).isTrue();
  }

  @Test
  void inABulkLoadEachKeyIsElectedAndPublishedByItself() {
    Map<Object, LeaseRequest> requests = new HashMap<>();
    IntStream.range(0, 30)
        .forEach(key -> requests.put(key, request(null, null, 100 + key, Holder.LOAD)));
    store.elect(0, request(null, null, 1, Holder.LOAD));

    Map<Object, KeyState> states = store.electAll(requests);
    assertThat(states)
        .hasSize(30)
        .allSatisfy(
            (key, state) -> assertThat(state.grants(requests.get(key))).isEqualTo(!key.equals(0)));

    store.write(1, new Write(Condition.ROUTINE, null, false, store.now()));
    store.write(2, new Write(Condition.ROUTINE, entry(OLD), false, store.now()));
    Map<Object, Write> loads = new HashMap<>();
    requests.forEach((key, request) -> loads.put(key, publishing(request.lease())));
    Map<Object, Written> results;
    try (Slot unused = store.lock(3)) {
      results = Call.start(() -> store.writeAll(loads)).result();
    }

    assertThat(List.of(0, 1, 2, 3))
        .map(key -> results.get(key).status())
        .containsExactly(Status.REFUSED, Status.REFUSED, Status.REFUSED, Status.LOCKED);
    assertThat(store.peekAll(requests.keySet()))
        .hasSize(27)
        .allSatisfy(
            (key, entry) -> {
              assertThat(valueOf(entry)).isEqualTo(key.equals(2) ? OLD : NEW);
              assertThat(store.lease(key, entry)).isNull();
            });
  }

  @ParameterizedTest
  @EnumSource(names = {"CALLER", "LOAD"})
  void aReplacedCallerMayStillPublishAndAReplacedLoadMayNot(Holder holder) {
    LeaseRequest slow = request(null, null, (5L << 32) + 1, holder);
    store.elect(KEY, slow);
    store.elect(KEY, request(null, slow.lease(), (5L << 32) + 2, Holder.CALLER));

    assertThat(
            store
                .write(KEY, publishing(request(null, null, (6L << 32) + 1, Holder.CALLER).lease()))
                .wasMade())
        .isFalse();
    assertThat(store.write(KEY, publishing(slow.lease())).wasMade())
        .isEqualTo(holder == Holder.CALLER);
  }

  @Test
  void aRefusedWriteLeavesTheLease() {
    Entry seen = put(KEY, OLD);
    LeaseRequest request = request(seen, null, 1, Holder.LOAD);
    store.elect(KEY, request);

    assertThat(
            store.write(KEY, new Write(Condition.ABSENT, entry(NEW), false, store.now())).wasMade())
        .isFalse();
    assertThat(
            store
                .write(
                    KEY,
                    new Write(
                        new Condition.Holds(store.values().pack(NEW)), null, false, store.now()))
                .wasMade())
        .isFalse();

    assertThat(store.lease(KEY, seen)).isEqualTo(request.lease());
  }

  @Test
  void tagsStayWithAnEntryThroughATouch() {
    write(KEY, Entry.of(store.values().pack(OLD), store.now(), PLAIN, 0, TAGS));
    Entry seen = store.peek(KEY);
    clock.advance(50);

    store.touch(KEY, seen, seen.withTimes(store.now(), PLAIN, 0));

    assertThat(store.peek(KEY).start()).isEqualTo(store.now());
    assertThat(store.peek(KEY).tags()).isEqualTo(TAGS);
    assertThat(store.getFresh(KEY)).isNull();
  }

  private Case stage(Held held, String condition, String change) {
    String key = held + " " + condition + " " + change;
    Entry outdated = condition.equals("changed") ? put(key, OLD) : null;
    write(key, entryOf(held));
    Entry before = store.peek(key);
    Entry next =
        change.equals("delete")
            ? null
            : new Entry(store.values().pack(NEW), store.now(), Lifetime.exactly(seconds(7)), 0);
    Condition required =
        switch (condition) {
          case "routine" -> Condition.ROUTINE;
          case "absent" -> Condition.ABSENT;
          case "holds" -> new Condition.Holds(store.values().pack(OLD));
          case "holds another" -> new Condition.Holds(store.values().pack(NEW));
          default -> new Condition.Unchanged(outdated != null ? outdated : before);
        };
    return new Case(key, before, new Write(required, next, change.equals("keep"), store.now()));
  }

  private void check(Case each, Written written) {
    Write write = each.write();
    Entry before = each.before();
    Entry after = store.peek(each.key());
    boolean maySkip =
        write.condition().equals(Condition.ROUTINE)
            && write.next() != null
            && !write.keepsLifetime();
    if (!(maySkip && written.wasMade())) {
      assertThat(written.wasMade()).as(each.key()).isEqualTo(isAccepted(write, before));
    }
    if (!written.wasMade()) {
      assertThat(Entry.unchanged(before, written.found())).as(each.key()).isTrue();
      assertThat(Entry.unchanged(before, after)).as(each.key()).isTrue();
    } else if (write.next() == null) {
      assertThat(after).as(each.key()).isNull();
      assertThat(written).as(each.key()).isEqualTo(Written.over(before, write.now()));
    } else {
      Entry expected = write.resultOver(before);
      assertThat(valueOf(after)).as(each.key()).isEqualTo(NEW);
      assertThat(after.tags()).as(each.key()).isNull();
      assertThat(after.start()).as(each.key()).isEqualTo(expected.start());
      assertThat(after.lifetime()).as(each.key()).isEqualTo(expected.lifetime());
    }
  }

  /** Packed values need not be equal as objects, so a value is compared here. */
  private boolean isAccepted(Write write, @Nullable Entry before) {
    if (write.condition() instanceof Condition.Holds holds
        && before != null
        && before.value() != null
        && store.values().unpack(holds.packed()).equals(valueOf(before))) {
      return new Write(
              new Condition.Holds(before.value()), write.next(), write.keepsLifetime(), write.now())
          .accepts(before, null);
    }
    return write.accepts(before, null);
  }

  private @Nullable Entry entryOf(Held held) {
    Object value = store.values().pack(OLD);
    long now = store.now();
    return switch (held) {
      case NOTHING -> null;
      case FRESH -> new Entry(value, now - seconds(10), PLAIN, 0);
      case IN_WINDOW -> new Entry(value, now - seconds(80), PLAIN, 0);
      case EXPIRED -> new Entry(value, now - seconds(100), PLAIN, 0);
      case ABSENCE -> new Entry(null, now, PLAIN, 0);
      case MISSED_EARLY -> new Entry(value, now, PLAIN.withMissedEarly(), 0);
      case WIDENED ->
          new Entry(value, now, new Lifetime(seconds(100), seconds(50), 0, 0, 0, false, true), 0);
      case TAGGED -> Entry.of(value, now, PLAIN, 0, TAGS);
    };
  }

  private LeaseRequest request(
      @Nullable Entry seen, @Nullable Lease previous, long id, Holder holder) {
    return new LeaseRequest(
        seen, previous, new Lease(id, holder, store.now() + seconds(5), true, 0), store.now());
  }

  private Write publishing(Lease lease) {
    return new Write(new Condition.Leased(lease, null), entry(NEW), false, store.now());
  }
}
