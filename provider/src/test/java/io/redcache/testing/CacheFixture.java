package io.redcache.testing;

import static io.redcache.RefreshMode.BUSY_LOCK;
import static io.redcache.testing.Await.eventually;
import static io.redcache.testing.Call.elsewhere;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.NEW;
import static io.redcache.testing.Values.OLD;
import static io.redcache.testing.Values.WRITTEN;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.redcache.RedCache;
import io.redcache.RedCacheConfiguration;
import io.redcache.RedCacheStatistics;
import io.redcache.RefreshMode;
import io.redcache.testing.Backend.Feature;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.cache.event.EventType;
import javax.cache.expiry.CreatedExpiryPolicy;
import javax.cache.integration.CacheLoaderException;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;

/**
 * One cache of strings on a fake clock, in front of a {@link Source}. Unless a test says otherwise,
 * a lifetime is 100 s, so that an age in seconds is also a percentage, and every draw is zero, so
 * that a read misses early whenever it may.
 */
public abstract class CacheFixture extends Cases {
  protected final FakeClock clock = new FakeClock();
  protected final Source source = new Source();
  protected final Caches caches = new Caches();
  protected final Logs logs = new Logs();
  protected volatile double draw;
  protected RedCache<String, String> cache;
  private Read read = Read.GET_THEN_PUT;

  @AfterEach
  protected final void closeEverything() {
    source.release();
    try (logs) {
      caches.close();
    }
  }

  protected static void assumeSupported(Feature feature) {
    assumeTrue(Backend.CURRENT.supports(feature), () -> "the store lacks " + feature);
  }

  /** A count for the local store, cut to a tenth for one where each call is a round trip. */
  public static int scaled(int count) {
    return isLocal() ? count : count / 10;
  }

  protected static boolean isLocal() {
    return Backend.CURRENT instanceof LocalBackend;
  }

  protected final RedCacheConfiguration<String, String> config(RefreshMode mode) {
    return new RedCacheConfiguration<String, String>()
        .setTypes(String.class, String.class)
        .setRefreshMode(mode)
        .setTimeToLive(ofSeconds(100))
        .setStatisticsEnabled(true)
        .setTimeSource(clock)
        .setRandomSource(() -> draw);
  }

  /** As {@link #config}, but an update keeps the old deadline. */
  protected final RedCacheConfiguration<String, String> fixedDeadline(RefreshMode mode) {
    return config(mode).setExpiryPolicyFactory(CreatedExpiryPolicy.factoryOf(Policy.seconds(100)));
  }

  protected final void open(RedCacheConfiguration<String, String> configuration) {
    open(configuration, Read.GET_THEN_PUT);
  }

  /** Creates the cache, to be read in the given way. */
  protected final void open(RedCacheConfiguration<String, String> configuration, Read how) {
    read = how;
    configuration.setReadThrough(how.isReadThrough()).setCacheLoaderFactory(() -> source);
    cache = caches.create(configuration);
  }

  /** Creates the cache, puts the old value, and lets it reach an age in seconds. */
  protected final void openAged(
      RedCacheConfiguration<String, String> configuration, Read how, double age) {
    open(configuration, how);
    cache.put(KEY, OLD);
    clock.advance(age);
  }

  protected final void openAged(RedCacheConfiguration<String, String> configuration, double age) {
    openAged(configuration, Read.GET_THEN_PUT, age);
  }

  /** As {@link #openAged}, to an age at which the next read is elected to refresh the value. */
  protected final void openDue(RedCacheConfiguration<String, String> configuration, Read how) {
    openAged(configuration, how, configuration.getRefreshMode() == BUSY_LOCK ? 110 : 80);
  }

  protected final void openDue(RedCacheConfiguration<String, String> configuration) {
    openDue(configuration, Read.GET_THEN_PUT);
  }

  /** Reads the key in the way that the cache was opened for. */
  protected final @Nullable String read() {
    return read(KEY);
  }

  protected final @Nullable String read(String key) {
    return read.from(cache, source, key);
  }

  /** A plain {@code get} by a thread that has never used the cache. */
  protected final @Nullable String getElsewhere() {
    return elsewhere(() -> cache.get(KEY));
  }

  /** Starts a read, and returns once its load has begun. {@link Source#release} lets it end. */
  protected final Call<String> startHeldRead() {
    return startHeldRead(KEY);
  }

  protected final Call<String> startHeldRead(String key) {
    Gate gate = source.holdNextLoad();
    Call<String> call = Call.start(() -> read(key));
    gate.awaitArrival();
    return call;
  }

  /** Lets held loads end, and returns the result of a call that was waiting for one. */
  protected final <T> T finish(Call<T> call) {
    source.release();
    return call.result();
  }

  /** Makes each load take this long on the fake clock. */
  protected final void loadsTake(double seconds) {
    source.answersWith(
        key -> {
          clock.advance(seconds);
          return NEW;
        });
  }

  /** Returns a list to which the types of events are added from now on. */
  protected final List<EventType> recordEvents() {
    List<EventType> events = new CopyOnWriteArrayList<>();
    cache.registerCacheEntryListener(
        new Listener<String, String>(event -> events.add(event.getEventType())).synchronous());
    return events;
  }

  /** The live value, read in a way that neither loads nor misses early. */
  protected final @Nullable String stored() {
    return Operation.contents(cache).get(KEY);
  }

  protected final RedCacheStatistics statistics() {
    return cache.statistics();
  }

  /** Checks the key's deadline to the nanosecond, and leaves the clock there. */
  protected final void assertExpiresAt(double seconds) {
    clock.moveToJustBefore(seconds);
    assertThat(cache.containsKey(KEY)).as("live just before %s s", seconds).isTrue();
    clock.moveTo(seconds);
    assertThat(cache.containsKey(KEY)).as("live at %s s", seconds).isFalse();
  }

  /** Checks that something was logged about the cache, and nothing about its keys and values. */
  protected final void assertLogged() {
    eventually(() -> assertThat(logs.messages()).anyMatch(line -> line.contains(cache.getName())));
    assertThat(String.join("\n", logs.messages())).doesNotContain(KEY, OLD, NEW, WRITTEN);
  }

  protected final void assertReadFails() {
    assertThatThrownBy(this::read)
        .isInstanceOf(CacheLoaderException.class)
        .hasRootCauseInstanceOf(Source.Outage.class);
  }
}
