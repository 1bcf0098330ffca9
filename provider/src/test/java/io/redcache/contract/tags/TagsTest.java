package io.redcache.contract.tags;

import static io.redcache.RefreshMode.BUSY_LOCK;
import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Call.elsewhere;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.NEW;
import static io.redcache.testing.Values.OLD;
import static io.redcache.testing.Values.WRITTEN;
import static io.redcache.testing.Values.entries;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static javax.cache.event.EventType.CREATED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redcache.EntrySettings;
import io.redcache.Protection;
import io.redcache.testing.Call;
import io.redcache.testing.ContractFixture;
import io.redcache.testing.Gate;
import io.redcache.testing.Operation;
import io.redcache.testing.Policy;
import io.redcache.testing.Read;
import io.redcache.testing.Writer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.cache.event.EventType;
import javax.cache.expiry.AccessedExpiryPolicy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A removal or expiry by tag holds for every operation, and beats loads in flight. */
class TagsTest extends ContractFixture {
  private static final String TAG = "tenant:{7}*";
  private static final EntrySettings TAGGED = EntrySettings.defaults().withTags("another", TAG);

  @ParameterizedTest
  @EnumSource(Operation.class)
  void everyOperationFindsARemovedEntryAbsent(Operation operation) {
    open(config(BUSY_LOCK));
    cache.put(KEY, OLD, TAGGED);

    cache.removeTagged(TAG);

    assertThat(operation.on(cache, KEY)).isEqualTo(operation.resultGiven(null));
    assertThat(cache.get(KEY)).isEqualTo(operation.writesGiven(null) ? WRITTEN : null);
  }

  @ParameterizedTest
  @MethodSource("reads")
  void everyReadLoadsItAnew(Read how) {
    open(config(BUSY_LOCK), how);
    cache.putAll(Map.of(KEY, OLD), TAGGED);
    cache.put("other", OLD, EntrySettings.defaults().withTags("tenant:8"));
    assertThat(read()).isEqualTo(OLD);

    cache.removeTagged(TAG);

    assertThat(read()).isEqualTo(NEW);
    assertThat(read()).isEqualTo(NEW);
    assertThat(read("other")).isEqualTo(OLD);
    assertThat(source.loads()).isOne();
  }

  @Test
  void itCallsNoWriterFiresNoEventAndSparesLaterEntries() {
    Writer writer = new Writer();
    open(writer.behind(config(RED)));
    cache.put(KEY, OLD, TAGGED);
    List<EventType> events = recordEvents();

    cache.removeTagged(TAG);
    cache.cleanUp();
    cache.put(KEY, NEW, TAGGED);

    assertThat(cache.get(KEY)).isEqualTo(NEW);
    assertThat(events).containsExactly(CREATED);
    assertThat(writer.calls()).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void itBeatsALoadWhoseTagsAreKnownOnlyWhenItEnds(boolean removes) {
    open(config(RED).setEntryPolicy((key, value) -> TAGGED), Read.LOADER);
    source.answers(OLD);
    Call<String> slow = startHeldRead();
    source.answers(NEW);

    if (removes) {
      cache.removeTagged(TAG);
    } else {
      cache.expireTagged(TAG);
    }
    Call<String> later = Call.start(this::read).awaitBlocked();

    assertThat(finish(slow)).isEqualTo(OLD);
    assertThat(later.result()).isEqualTo(NEW);
    assertThat(stored()).isEqualTo(NEW);
  }

  @Test
  void underFullProtectionItBeatsACallersLoad() {
    open(config(RED).setProtection(Protection.FULL));
    assertThat(cache.get(KEY)).isNull();
    cache.removeTagged(TAG);

    cache.put(KEY, OLD, TAGGED);

    assertThat(stored()).isNull();
  }

  @Test
  void itBeatsAProcessorThatReadTheOldValue() {
    open(config(RED));
    cache.put(KEY, OLD, TAGGED);

    cache.invoke(
        KEY,
        (entry, none) -> {
          cache.removeTagged(TAG);
          entry.setValue(entry.getValue() + "!");
          return null;
        });

    assertThat(stored()).isNull();
  }

  @ParameterizedTest
  @MethodSource("updates")
  void onlyAPutReplacesTheTags(Operation update) {
    open(fixedDeadline(RED));
    cache.put(KEY, OLD, TAGGED);
    update.on(cache, KEY);

    cache.removeTagged(TAG);

    assertThat(stored())
        .isEqualTo(update == Operation.PUT || update == Operation.PUT_ALL ? WRITTEN : null);
  }

  @Test
  void aReadThatExtendsAnEntryKeepsItsTags() {
    open(config(RED).setExpiryPolicyFactory(AccessedExpiryPolicy.factoryOf(Policy.seconds(100))));
    cache.put(KEY, OLD, TAGGED);
    clock.advance(90);
    assertThat(cache.get(KEY)).isEqualTo(OLD);

    cache.removeTagged(TAG);

    assertThat(cache.get(KEY)).isNull();
  }

  @Test
  void aCachedAbsenceCanBeTagged() {
    open(config(RED).setNegativeTimeToLive(ofSeconds(10)));
    assertThat(cache.get(KEY, key -> null, TAGGED)).isNull();

    cache.removeTagged(TAG);

    assertThat(cache.get(KEY, key -> NEW)).isEqualTo(NEW);
  }

  @ParameterizedTest
  @MethodSource("reads")
  void afterAnExpiryOneCallerRefreshesWhileTheOthersGetTheOldValue(Read how) {
    open(config(BUSY_LOCK), how);
    cache.put(KEY, OLD, TAGGED);

    cache.expireTagged(TAG);

    assertThat(cache.containsKey(KEY)).isFalse();
    Call<String> refresher = startHeldRead();
    assertThat(elsewhere(() -> read())).isEqualTo(OLD);
    finish(refresher);
    assertThat(stored()).isEqualTo(NEW);
  }

  @Test
  void aSecondExpiryDoesNotProlongTheStaleBound() {
    open(config(RED).setMaxStale(ofSeconds(10)), Read.LOADER);
    cache.put(KEY, OLD, TAGGED);
    source.fails();
    cache.expireTagged(TAG);
    clock.advance(11);

    cache.expireTagged(TAG);

    assertReadFails();
  }

  @Test
  void aCallsSettingsBeatThePolicysAndTheirTagsAddUp() {
    EntrySettings policy =
        EntrySettings.defaults().withTimeToLive(ofSeconds(50)).withTags("policy");
    EntrySettings call = TAGGED.withTimeToLive(ofSeconds(20));
    open(config(RED).setEntryPolicy((key, value) -> policy));
    cache.put(KEY, OLD, call);
    assertExpiresAt(20);

    for (String tag : List.of("policy", TAG)) {
      cache.put("put", OLD, call);
      cache.get("loaded", source::load, call);
      cache.getAll(Set.of("bulk"), source::loadAll, call);
      Call.resultOf(cache.getAsync("async", key -> completedFuture(NEW), call));
      assertThat(Operation.contents(cache)).hasSize(4);
      cache.removeTagged(tag);
      assertThat(Operation.contents(cache)).isEmpty();
    }
  }

  @Test
  void aCallsLifetimeRestartsADeadlineThatUpdatesWouldKeep() {
    openAged(fixedDeadline(RED), 10);

    cache.put(KEY, NEW, EntrySettings.defaults().withTimeToLive(ofSeconds(500)));

    assertExpiresAt(510);
  }

  @Test
  void aTagIsAnyTextWithinTheLimits() {
    open(config(RED));
    for (String tag : List.of("", " ", "\n\0", "税😀", "x".repeat(256))) {
      cache.put(KEY, OLD, EntrySettings.defaults().withTags(tag));
      cache.removeTagged(tag);
      assertThat(stored()).isNull();
    }
    assertThatThrownBy(() -> cache.removeTagged("x".repeat(257))).hasMessageContaining("256");
    assertThatThrownBy(() -> TAGGED.withTags("x".repeat(257))).hasMessageContaining("256");
    assertThatThrownBy(() -> TAGGED.withTags("\ud83d")).hasMessageContaining("surrogate");
    assertThatThrownBy(() -> TAGGED.withTags(entries(15).keySet().toArray(String[]::new)))
        .hasMessageContaining("16");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void itBeatsARefreshWhoseEntryIsReclaimedMeanwhile(boolean listening) {
    open(config(RED), Read.READ_THROUGH);
    if (listening) {
      recordEvents();
    }
    cache.put(KEY, OLD, TAGGED);
    clock.advance(80);
    Call<String> slow = startHeldRead();
    cache.removeTagged(TAG);
    cache.cleanUp();
    finish(slow);

    assertThat(stored()).isNull();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aLaterReadDoesNotShareALoadThatWasThenBeatenAgain(boolean listening) {
    open(config(RED).setEntryPolicy((key, value) -> TAGGED), Read.LOADER);
    if (listening) {
      recordEvents();
    }
    source.answers(OLD);
    Call<String> slow = startHeldRead();
    source.answers(NEW);
    cache.removeTagged(TAG);
    Call<String> later = Call.start(this::read).awaitBlocked();
    cache.remove(KEY);
    finish(slow);

    assertThat(later.result()).isEqualTo(NEW);
  }

  @Test
  void anotherThreadsEarlierMissDoesNotCostAPutItsValue() {
    openDue(config(RED));
    assertThat(getElsewhere()).isNull();
    cache.removeTagged(TAG);
    cache.put(KEY, WRITTEN, TAGGED);

    assertThat(stored()).isEqualTo(WRITTEN);
  }

  @Test
  void aLaterReadDoesNotShareALoadThatFoundNothing() {
    open(config(RED));
    Gate gate = source.holdNextLoad();
    source.answers(null);
    Call<String> slow = Call.start(() -> cache.get(KEY, source::load, TAGGED));
    gate.awaitArrival();
    cache.removeTagged(TAG);
    Call<String> later = Call.start(() -> cache.get(KEY, key -> NEW, TAGGED)).awaitBlocked();
    finish(slow);

    assertThat(later.result()).isEqualTo(NEW);
  }
}
