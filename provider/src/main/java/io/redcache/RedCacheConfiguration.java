package io.redcache;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.time.Duration;
import java.util.EnumMap;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import javax.cache.configuration.CacheEntryListenerConfiguration;
import javax.cache.configuration.CompleteConfiguration;
import javax.cache.configuration.Factory;
import javax.cache.configuration.MutableConfiguration;
import javax.cache.expiry.EternalExpiryPolicy;
import javax.cache.expiry.ExpiryPolicy;
import javax.cache.expiry.ModifiedExpiryPolicy;
import javax.cache.expiry.TouchedExpiryPolicy;
import javax.cache.integration.CacheLoader;
import javax.cache.integration.CacheWriter;
import org.jspecify.annotations.Nullable;

/**
 * A JCache configuration with RedCache's settings.
 *
 * <pre>{@code
 * Cache<String, Page> pages = manager.createCache("pages",
 *     new RedCacheConfiguration<String, Page>()
 *         .setTypes(String.class, Page.class)
 *         .setTimeToLive(Duration.ofMinutes(1))
 *         .setRefreshMode(RefreshMode.BUSY_LOCK));
 * }</pre>
 *
 * <p>A setter refuses a value outside its range with {@link IllegalArgumentException}. Settings
 * that contradict each other fail in {@code createCache}. A configuration is serializable if the
 * objects given to it are.
 *
 * @param <K> the type of keys
 * @param <V> the type of values
 */
public final class RedCacheConfiguration<K, V> extends MutableConfiguration<K, V> {
  private static final long serialVersionUID = 1L;
  private static final double DEFAULT_DROP_THRESHOLD = 0.75;

  /** Only what was set, so that a default can be told from a choice. */
  private final EnumMap<Setting, Object> settings = new EnumMap<>(Setting.class);

  /** Whether the expiry policy was set, even if to its default. */
  private boolean expiryChosen;

  /** Whether store-by-value was set, even if to its default. */
  private boolean storageChosen;

  /** Whether statistics were set, even if to their default. */
  private boolean statisticsChosen;

  /** Whether setters are refused. */
  private boolean readOnly;

  /** Creates a configuration with every setting at its default. */
  public RedCacheConfiguration() {}

  /**
   * Creates a writable copy of a configuration.
   *
   * @param configuration any JCache configuration; RedCache's settings are copied if it has them
   */
  public RedCacheConfiguration(CompleteConfiguration<K, V> configuration) {
    super(configuration);
    if (configuration instanceof RedCacheConfiguration<K, V> other) {
      settings.putAll(other.settings);
      expiryChosen = other.expiryChosen;
      storageChosen = other.storageChosen;
      statisticsChosen = other.statisticsChosen;
    } else {
      expiryChosen = !EternalExpiryPolicy.factoryOf().equals(expiryPolicyFactory);
      storageChosen = !isStoreByValue;
      statisticsChosen = isStatisticsEnabled;
    }
  }

  /**
   * Sets how far the cache goes to keep to one load at a time.
   *
   * @param protection the level; the default is {@link Protection#STANDARD}
   * @return this configuration
   */
  public RedCacheConfiguration<K, V> setProtection(Protection protection) {
    return set(Setting.PROTECTION, Ranges.present("protection", protection));
  }

  /** {@return the level of protection that was asked for} */
  public Protection getProtection() {
    return find(Setting.PROTECTION, Protection.class).orElse(Protection.STANDARD);
  }

  /**
   * Sets what happens while a shared store cannot be reached.
   *
   * @param onOutage the default is to fail, or to load under {@link Protection#FULL}
   * @return this configuration
   */
  public RedCacheConfiguration<K, V> setOnOutage(OutageMode onOutage) {
    return set(Setting.ON_OUTAGE, Ranges.present("onOutage", onOutage));
  }

  /** {@return what happens in an outage, if that was set} */
  public Optional<OutageMode> getOnOutage() {
    return find(Setting.ON_OUTAGE, OutageMode.class);
  }

  /**
   * Sets how the refresher is chosen.
   *
   * @param refreshMode the mode; the default is {@link RefreshMode#RED}
   * @return this configuration
   */
  public RedCacheConfiguration<K, V> setRefreshMode(RefreshMode refreshMode) {
    return set(Setting.REFRESH_MODE, Ranges.present("refreshMode", refreshMode));
  }

  /** {@return how the refresher is chosen} */
  public RefreshMode getRefreshMode() {
    return find(Setting.REFRESH_MODE, RefreshMode.class).orElse(RefreshMode.RED);
  }

  /**
   * Gives entries a lifetime that restarts on each write. This is shorthand for a {@link
   * ModifiedExpiryPolicy}, and replaces any expiry policy set before, except an idle timeout.
   *
   * @param timeToLive at least a millisecond, or zero to store nothing
   * @return this configuration
   */
  public RedCacheConfiguration<K, V> setTimeToLive(Duration timeToLive) {
    long millis = MILLISECONDS.convert(Ranges.notNegative("timeToLive", timeToLive));
    Ranges.require(
        millis > 0 || timeToLive.isZero(), "timeToLive", "zero or at least 1 ms", timeToLive);
    return set(Setting.TIME_TO_LIVE, timeToLive).deriveExpiryPolicy();
  }

  /** {@return the lifetime, if {@link #setTimeToLive} set it} */
  public Optional<Duration> getTimeToLive() {
    return find(Setting.TIME_TO_LIVE, Duration.class);
  }

  /**
   * Ends an entry that has not been read or written for this long. It never misses early and is
   * never stale. This replaces any expiry policy set before, except a {@linkplain #setTimeToLive
   * lifetime}, which then caps the time since the last write.
   *
   * @param idleTimeout at least a millisecond; the default is none
   * @return this configuration
   */
  public RedCacheConfiguration<K, V> setIdleTimeout(Duration idleTimeout) {
    long millis = MILLISECONDS.convert(Ranges.present("idleTimeout", idleTimeout));
    Ranges.require(millis > 0, "idleTimeout", "at least 1 ms", idleTimeout);
    return set(Setting.IDLE_TIMEOUT, idleTimeout).deriveExpiryPolicy();
  }

  /** {@return the idle timeout, if {@link #setIdleTimeout} set it} */
  public Optional<Duration> getIdleTimeout() {
    return find(Setting.IDLE_TIMEOUT, Duration.class);
  }

  /**
   * Sets the share of the lifetime after which early misses begin.
   *
   * @param dropThreshold from 0 to 1, where 1 means never; the default is 0.75
   * @return this configuration
   */
  public RedCacheConfiguration<K, V> setDropThreshold(double dropThreshold) {
    return set(Setting.DROP_THRESHOLD, Ranges.share("dropThreshold", dropThreshold));
  }

  /** {@return the share of the lifetime after which early misses begin} */
  public double getDropThreshold() {
    return find(Setting.DROP_THRESHOLD, Double.class).orElse(DEFAULT_DROP_THRESHOLD);
  }

  /**
   * Sets how long past expiry a value may be served while it is being refreshed.
   *
   * @param maxStale zero or more; the default is one lifetime in {@link RefreshMode#BUSY_LOCK}, and
   *     otherwise zero
   * @return this configuration
   */
  public RedCacheConfiguration<K, V> setMaxStale(Duration maxStale) {
    return set(Setting.MAX_STALE, Ranges.notNegative("maxStale", maxStale));
  }

  /** {@return the stale bound, if one was set} */
  public Optional<Duration> getMaxStale() {
    return find(Setting.MAX_STALE, Duration.class);
  }

  /**
   * Sets how long a refresher has to write before another is elected. The default is half the time
   * for which the value can still be served, at most 5 s, and no less than an eighth of the window
   * or 1.5 times the last measured load.
   *
   * @param leaseTimeout more than zero
   * @return this configuration
   */
  public RedCacheConfiguration<K, V> setLeaseTimeout(Duration leaseTimeout) {
    return set(Setting.LEASE_TIMEOUT, Ranges.positive("leaseTimeout", leaseTimeout));
  }

  /** {@return the length of a lease, if one was set} */
  public Optional<Duration> getLeaseTimeout() {
    return find(Setting.LEASE_TIMEOUT, Duration.class);
  }

  /**
   * Bounds the number of entries. Eviction favours entries that are read again, so a scan does not
   * flush the cache.
   *
   * @param maximumSize at least 1; the default is no bound
   * @return this configuration
   */
  public RedCacheConfiguration<K, V> setMaximumSize(long maximumSize) {
    return set(Setting.MAXIMUM_SIZE, Ranges.atLeastOne("maximumSize", maximumSize));
  }

  /** {@return the bound on the number of entries, if there is one} */
  public OptionalLong getMaximumSize() {
    return findLong(Setting.MAXIMUM_SIZE);
  }

  /**
   * Bounds the total weight of the entries, in place of their number. One that is heavier than the
   * whole budget is not kept.
   *
   * @param maximumWeight at least 1; the default is no bound
   * @param weigher measures each entry
   * @return this configuration
   */
  public RedCacheConfiguration<K, V> setMaximumWeight(
      long maximumWeight, Weigher<? super K, ? super V> weigher) {
    Ranges.atLeastOne("maximumWeight", maximumWeight);
    return set(Setting.WEIGHER, Ranges.present("weigher", weigher))
        .set(Setting.MAXIMUM_WEIGHT, maximumWeight);
  }

  /** {@return the bound on the total weight, if there is one} */
  public OptionalLong getMaximumWeight() {
    return findLong(Setting.MAXIMUM_WEIGHT);
  }

  /** {@return the weigher, if there is one} */
  @SuppressWarnings("unchecked") // Only setMaximumWeight stores one.
  public Optional<Weigher<? super K, ? super V>> getWeigher() {
    return Optional.ofNullable((Weigher<? super K, ? super V>) settings.get(Setting.WEIGHER));
  }

  /**
   * Bounds the bytes of the entries, in place of their number. Their size must be known: they are
   * stored by value, or are strings or byte arrays. For others use {@link #setMaximumWeight}.
   *
   * @param maximumBytes at least 1; the default is no bound
   * @return this configuration
   */
  public RedCacheConfiguration<K, V> setMaximumBytes(long maximumBytes) {
    return set(Setting.MAXIMUM_BYTES, Ranges.atLeastOne("maximumBytes", maximumBytes));
  }

  /** {@return the bound on the bytes, if there is one} */
  public OptionalLong getMaximumBytes() {
    return findLong(Setting.MAXIMUM_BYTES);
  }

  /**
   * Serves the last value for this long past expiry while its loads fail. One caller at a time
   * tries again, with exponential backoff.
   *
   * @param staleOnError zero or more; the default, zero, is off
   * @return this configuration
   */
  public RedCacheConfiguration<K, V> setStaleOnError(Duration staleOnError) {
    return set(Setting.STALE_ON_ERROR, Ranges.notNegative("staleOnError", staleOnError));
  }

  /** {@return how long past expiry a value covers for failing loads, if that was set} */
  public Optional<Duration> getStaleOnError() {
    return find(Setting.STALE_ON_ERROR, Duration.class);
  }

  /**
   * Runs refreshes on the refresh executor, so that not even the refresher waits. The loader then
   * does not see the caller's thread-local state.
   *
   * @param backgroundRefresh whether to; the default is false
   * @return this configuration
   */
  public RedCacheConfiguration<K, V> setBackgroundRefresh(boolean backgroundRefresh) {
    return set(Setting.BACKGROUND_REFRESH, backgroundRefresh);
  }

  /** {@return whether refreshes run on the refresh executor} */
  public boolean isBackgroundRefresh() {
    return find(Setting.BACKGROUND_REFRESH, Boolean.class).orElse(false);
  }

  /**
   * Sets where loads run when they leave the caller's thread: for background refresh, the timeouts,
   * {@code loadAll} and the asynchronous reads. The cache never shuts it down.
   *
   * @param refreshExecutor the executor; the default has up to 64 threads and 10,000 queued tasks
   *     for each cache
   * @return this configuration
   */
  public RedCacheConfiguration<K, V> setRefreshExecutor(Executor refreshExecutor) {
    return set(Setting.REFRESH_EXECUTOR, Ranges.present("refreshExecutor", refreshExecutor));
  }

  /** {@return the executor for loads, if one was set} */
  public Optional<Executor> getRefreshExecutor() {
    return find(Setting.REFRESH_EXECUTOR, Executor.class);
  }

  /**
   * Returns the old value to a caller that has waited this long for a load. The load goes on, on
   * the refresh executor.
   *
   * @param softTimeout more than zero; the default is none
   * @return this configuration
   */
  public RedCacheConfiguration<K, V> setSoftTimeout(Duration softTimeout) {
    return set(Setting.SOFT_TIMEOUT, Ranges.positive("softTimeout", softTimeout));
  }

  /** {@return the soft timeout, if there is one} */
  public Optional<Duration> getSoftTimeout() {
    return find(Setting.SOFT_TIMEOUT, Duration.class);
  }

  /**
   * Fails a load that takes longer than this, and interrupts its loader. Loads then run on the
   * refresh executor.
   *
   * @param hardTimeout more than zero; the default is none
   * @return this configuration
   */
  public RedCacheConfiguration<K, V> setHardTimeout(Duration hardTimeout) {
    return set(Setting.HARD_TIMEOUT, Ranges.positive("hardTimeout", hardTimeout));
  }

  /** {@return the hard timeout, if there is one} */
  public Optional<Duration> getHardTimeout() {
    return find(Setting.HARD_TIMEOUT, Duration.class);
  }

  /**
   * Protects get-then-put on a key with no value: the first miss takes a lease, and a later {@code
   * get} blocks for up to this long for its {@code put}.
   *
   * @param coldKeyWait zero or more; the default, zero, is off
   * @return this configuration
   */
  public RedCacheConfiguration<K, V> setColdKeyWait(Duration coldKeyWait) {
    return set(Setting.COLD_KEY_WAIT, Ranges.notNegative("coldKeyWait", coldKeyWait));
  }

  /** {@return how long a read waits for a cold key, if that was set} */
  public Optional<Duration> getColdKeyWait() {
    return find(Setting.COLD_KEY_WAIT, Duration.class);
  }

  /**
   * Shortens each lifetime at random, so that entries written together do not expire together.
   *
   * @param lifetimeJitter the largest share to take off, from 0 to 1; the default is 0
   * @return this configuration
   */
  public RedCacheConfiguration<K, V> setLifetimeJitter(double lifetimeJitter) {
    return set(Setting.LIFETIME_JITTER, Ranges.share("lifetimeJitter", lifetimeJitter));
  }

  /** {@return the largest share by which a lifetime is shortened} */
  public double getLifetimeJitter() {
    return find(Setting.LIFETIME_JITTER, Double.class).orElse(0.0);
  }

  /**
   * Caps the keys that this JVM refreshes at once while they still have a value to serve. Past the
   * cap, reads hit. Loads of keys with no value are never held back.
   *
   * @param maxConcurrentRefreshes at least 1; the default is no cap
   * @return this configuration
   */
  public RedCacheConfiguration<K, V> setMaxConcurrentRefreshes(int maxConcurrentRefreshes) {
    return set(
        Setting.MAX_CONCURRENT_REFRESHES,
        Ranges.atLeastOne("maxConcurrentRefreshes", maxConcurrentRefreshes));
  }

  /** {@return the cap on concurrent refreshes, if there is one} */
  public OptionalInt getMaxConcurrentRefreshes() {
    return findInt(Setting.MAX_CONCURRENT_REFRESHES);
  }

  /**
   * Caps the loads of this cache that run at once in this JVM, cold ones included. Others wait
   * their turn, for a bounded time.
   *
   * @param maxConcurrentLoads at least 1; the default is no cap
   * @return this configuration
   */
  public RedCacheConfiguration<K, V> setMaxConcurrentLoads(int maxConcurrentLoads) {
    return set(
        Setting.MAX_CONCURRENT_LOADS, Ranges.atLeastOne("maxConcurrentLoads", maxConcurrentLoads));
  }

  /** {@return the cap on concurrent loads, if there is one} */
  public OptionalInt getMaxConcurrentLoads() {
    return findInt(Setting.MAX_CONCURRENT_LOADS);
  }

  /**
   * Remembers for this long that a loader returned null, so that loading reads do not ask again.
   * Every other operation sees the key as absent.
   *
   * @param negativeTimeToLive zero or more; the default, zero, is off
   * @return this configuration
   */
  public RedCacheConfiguration<K, V> setNegativeTimeToLive(Duration negativeTimeToLive) {
    return set(
        Setting.NEGATIVE_TIME_TO_LIVE,
        Ranges.notNegative("negativeTimeToLive", negativeTimeToLive));
  }

  /** {@return how long an absence is cached, if that was set} */
  public Optional<Duration> getNegativeTimeToLive() {
    return find(Setting.NEGATIVE_TIME_TO_LIVE, Duration.class);
  }

  /**
   * Gives single entries their own threshold, lifetime or stale bound.
   *
   * @param entryPolicy the policy; the default is none
   * @return this configuration
   */
  public RedCacheConfiguration<K, V> setEntryPolicy(EntryPolicy<? super K, ? super V> entryPolicy) {
    return set(Setting.ENTRY_POLICY, Ranges.present("entryPolicy", entryPolicy));
  }

  /** {@return the per-entry policy, if there is one} */
  @SuppressWarnings("unchecked") // Only setEntryPolicy stores one.
  public Optional<EntryPolicy<? super K, ? super V>> getEntryPolicy() {
    return Optional.ofNullable(
        (EntryPolicy<? super K, ? super V>) settings.get(Setting.ENTRY_POLICY));
  }

  /**
   * Replaces the clock, for tests.
   *
   * @param timeSource the clock; the default is the JVM's monotonic clock, or the cluster's
   * @return this configuration
   */
  public RedCacheConfiguration<K, V> setTimeSource(TimeSource timeSource) {
    return set(Setting.TIME_SOURCE, Ranges.present("timeSource", timeSource));
  }

  /** {@return the clock, if it was replaced} */
  public Optional<TimeSource> getTimeSource() {
    return find(Setting.TIME_SOURCE, TimeSource.class);
  }

  /**
   * Replaces the randomness, for tests.
   *
   * @param randomSource the source; the default is {@link java.util.concurrent.ThreadLocalRandom}
   * @return this configuration
   */
  public RedCacheConfiguration<K, V> setRandomSource(RandomSource randomSource) {
    return set(Setting.RANDOM_SOURCE, Ranges.present("randomSource", randomSource));
  }

  /** {@return the source of randomness, if it was replaced} */
  public Optional<RandomSource> getRandomSource() {
    return find(Setting.RANDOM_SOURCE, RandomSource.class);
  }

  /**
   * Fills in what this configuration never set: RedCache's settings, the expiry policy,
   * store-by-value and statistics.
   *
   * @param defaults where to take them from
   * @return a writable copy; neither configuration changes
   */
  public RedCacheConfiguration<K, V> withDefaults(
      RedCacheConfiguration<? super K, ? super V> defaults) {
    RedCacheConfiguration<K, V> merged = new RedCacheConfiguration<>(this);
    if (!expiryChosen && defaults.expiryChosen) {
      merged.setExpiryPolicyFactory(defaults.expiryPolicyFactory);
    }
    if (!storageChosen && defaults.storageChosen) {
      merged.setStoreByValue(defaults.isStoreByValue);
    }
    if (!statisticsChosen && defaults.statisticsChosen) {
      merged.setStatisticsEnabled(defaults.isStatisticsEnabled);
    }
    defaults.settings.forEach(
        (setting, value) -> {
          if (!expiryChosen || !Setting.EXPIRY.contains(setting)) {
            merged.settings.putIfAbsent(setting, value);
          }
        });
    return merged;
  }

  /** {@return a copy whose setters throw {@link UnsupportedOperationException}} */
  public RedCacheConfiguration<K, V> readOnlyCopy() {
    RedCacheConfiguration<K, V> copy = new RedCacheConfiguration<>(this);
    copy.readOnly = true;
    return copy;
  }

  @Override
  public Iterable<CacheEntryListenerConfiguration<K, V>> getCacheEntryListenerConfigurations() {
    return readOnly ? Set.copyOf(listenerConfigurations) : listenerConfigurations;
  }

  @Override
  public RedCacheConfiguration<K, V> setTypes(Class<K> keyType, Class<V> valueType) {
    checkWritable();
    super.setTypes(keyType, valueType);
    return this;
  }

  @Override
  public RedCacheConfiguration<K, V> addCacheEntryListenerConfiguration(
      CacheEntryListenerConfiguration<K, V> listener) {
    checkWritable();
    super.addCacheEntryListenerConfiguration(listener);
    return this;
  }

  @Override
  public RedCacheConfiguration<K, V> removeCacheEntryListenerConfiguration(
      CacheEntryListenerConfiguration<K, V> listener) {
    checkWritable();
    super.removeCacheEntryListenerConfiguration(listener);
    return this;
  }

  @Override
  public RedCacheConfiguration<K, V> setCacheLoaderFactory(
      @Nullable Factory<? extends CacheLoader<K, V>> factory) {
    checkWritable();
    super.setCacheLoaderFactory(factory);
    return this;
  }

  @Override
  public RedCacheConfiguration<K, V> setCacheWriterFactory(
      @Nullable Factory<? extends CacheWriter<? super K, ? super V>> factory) {
    checkWritable();
    super.setCacheWriterFactory(factory);
    return this;
  }

  @Override
  public RedCacheConfiguration<K, V> setExpiryPolicyFactory(
      @Nullable Factory<? extends ExpiryPolicy> factory) {
    checkWritable();
    super.setExpiryPolicyFactory(factory);
    settings.keySet().removeAll(Setting.EXPIRY);
    expiryChosen = factory != null;
    return this;
  }

  @Override
  public RedCacheConfiguration<K, V> setReadThrough(boolean readThrough) {
    checkWritable();
    super.setReadThrough(readThrough);
    return this;
  }

  @Override
  public RedCacheConfiguration<K, V> setWriteThrough(boolean writeThrough) {
    checkWritable();
    super.setWriteThrough(writeThrough);
    return this;
  }

  @Override
  public RedCacheConfiguration<K, V> setStoreByValue(boolean storeByValue) {
    checkWritable();
    super.setStoreByValue(storeByValue);
    storageChosen = true;
    return this;
  }

  @Override
  public RedCacheConfiguration<K, V> setStatisticsEnabled(boolean enabled) {
    checkWritable();
    super.setStatisticsEnabled(enabled);
    statisticsChosen = true;
    return this;
  }

  @Override
  public RedCacheConfiguration<K, V> setManagementEnabled(boolean enabled) {
    checkWritable();
    super.setManagementEnabled(enabled);
    return this;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return super.equals(other)
        && (other instanceof RedCacheConfiguration<?, ?> that
            ? settings.equals(that.settings)
            : settings.isEmpty());
  }

  @Override
  public int hashCode() {
    // The superclass cannot see our settings when it compares, so they must not change the hash.
    return super.hashCode();
  }

  @Override
  public String toString() {
    return "RedCacheConfiguration" + settings;
  }

  private RedCacheConfiguration<K, V> set(Setting setting, Object value) {
    checkWritable();
    settings.put(setting, value);
    return this;
  }

  private <T> Optional<T> find(Setting setting, Class<T> type) {
    return Optional.ofNullable(type.cast(settings.get(setting)));
  }

  private OptionalLong findLong(Setting setting) {
    return settings.get(setting) instanceof Long value
        ? OptionalLong.of(value)
        : OptionalLong.empty();
  }

  private OptionalInt findInt(Setting setting) {
    return settings.get(setting) instanceof Integer value
        ? OptionalInt.of(value)
        : OptionalInt.empty();
  }

  /** Shows the lifetime and the idle timeout as the standard policy that is nearest to them. */
  private RedCacheConfiguration<K, V> deriveExpiryPolicy() {
    Duration shortest =
        Stream.of(getTimeToLive(), getIdleTimeout())
            .flatMap(Optional::stream)
            .min(Duration::compareTo)
            .orElseThrow();
    var length = new javax.cache.expiry.Duration(MILLISECONDS, MILLISECONDS.convert(shortest));
    super.setExpiryPolicyFactory(
        getIdleTimeout().isPresent()
            ? TouchedExpiryPolicy.factoryOf(length)
            : ModifiedExpiryPolicy.factoryOf(length));
    expiryChosen = true;
    return this;
  }

  private void checkWritable() {
    if (readOnly) {
      throw new UnsupportedOperationException(
          "This configuration is read-only; copy it with new RedCacheConfiguration<>(configuration)");
    }
  }
}
