package io.redcache.local;

import static io.redcache.RefreshMode.BUSY_LOCK;
import static io.redcache.RefreshMode.OFF;
import static io.redcache.RefreshMode.RED;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redcache.EntryPolicy;
import io.redcache.EntrySettings;
import io.redcache.OutageMode;
import io.redcache.Protection;
import io.redcache.RandomSource;
import io.redcache.RedCacheConfiguration;
import io.redcache.TimeSource;
import io.redcache.Weigher;
import io.redcache.testing.Caches;
import io.redcache.testing.Policy;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import javax.cache.Cache;
import javax.cache.configuration.MutableConfiguration;
import javax.cache.expiry.CreatedExpiryPolicy;
import javax.cache.expiry.EternalExpiryPolicy;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** {@link RedCacheConfiguration} as a value. */
class ConfigurationTest {
  private static final Duration SECOND = ofSeconds(1);
  private static final Duration NEGATIVE = ofNanos(-1);
  private static final Executor EXECUTOR = (Executor & Serializable) Runnable::run;

  /** One setting, by the name in its setter, with a good value and values out of range. */
  record Setting(String name, Object good, List<Object> bad) {
    Setting(String name, Object good, Object... bad) {
      this(name, good, List.of(bad));
    }

    void set(RedCacheConfiguration<?, ?> configuration, @Nullable Object value) throws Throwable {
      MethodHandles.publicLookup().unreflect(method("set")).invoke(configuration, value);
    }

    Object get(RedCacheConfiguration<?, ?> configuration) throws ReflectiveOperationException {
      return method("(get|is)").invoke(configuration);
    }

    Method method(String prefix) {
      return Stream.of(RedCacheConfiguration.class.getMethods())
          .filter(method -> method.getName().matches("(?i)" + prefix + name))
          .findFirst()
          .orElseThrow();
    }

    @Override
    public String toString() {
      return name;
    }
  }

  static List<Setting> settings() {
    return List.of(
        new Setting("refreshMode", BUSY_LOCK),
        new Setting("protection", Protection.FULL),
        new Setting("onOutage", OutageMode.FAIL),
        new Setting("idleTimeout", SECOND, NEGATIVE, Duration.ZERO, ofNanos(999_999)),
        new Setting("maximumBytes", 1L, 0L, -1L),
        new Setting("maxConcurrentLoads", 1, 0, -1),
        new Setting("timeToLive", SECOND, NEGATIVE, ofNanos(999_999)),
        new Setting("dropThreshold", 1.0, -0.01, 1.01, Double.NaN),
        new Setting("maxStale", Duration.ZERO, NEGATIVE),
        new Setting("leaseTimeout", SECOND, NEGATIVE, Duration.ZERO),
        new Setting("maximumSize", 1L, 0L, -1L),
        new Setting("staleOnError", SECOND, NEGATIVE),
        new Setting("backgroundRefresh", true),
        new Setting("refreshExecutor", EXECUTOR),
        new Setting("softTimeout", SECOND, NEGATIVE, Duration.ZERO),
        new Setting("hardTimeout", SECOND, NEGATIVE, Duration.ZERO),
        new Setting("coldKeyWait", SECOND, NEGATIVE),
        new Setting("lifetimeJitter", 0.5, -0.01, 1.01, Double.NaN),
        new Setting("maxConcurrentRefreshes", 1, 0, -1),
        new Setting("negativeTimeToLive", SECOND, NEGATIVE),
        new Setting("entryPolicy", (EntryPolicy<?, ?>) (key, value) -> EntrySettings.defaults()),
        new Setting("timeSource", (TimeSource) () -> 0),
        new Setting("randomSource", (RandomSource) () -> 0));
  }

  @ParameterizedTest
  @MethodSource("settings")
  void aSettingIsKeptCopiedAndCompared(Setting setting) throws Throwable {
    var configuration = new RedCacheConfiguration<>();

    setting.set(configuration, setting.good());

    assertThat(setting.get(configuration).toString()).contains(setting.good().toString());
    assertThat(new RedCacheConfiguration<>(configuration))
        .isEqualTo(configuration)
        .hasSameHashCodeAs(configuration)
        .isNotEqualTo(new RedCacheConfiguration<>())
        .isNotEqualTo(new MutableConfiguration<>());
  }

  @ParameterizedTest
  @MethodSource("settings")
  void aBadValueIsRefusedByNameAndChangesNothing(Setting setting) {
    var configuration = new RedCacheConfiguration<>();

    for (Object bad : setting.bad()) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> setting.set(configuration, bad))
          .withMessageContainingAll(setting.name(), "must be", bad.toString());
    }
    if (!setting.method("set").getParameterTypes()[0].isPrimitive()) {
      assertThatNullPointerException()
          .isThrownBy(() -> setting.set(configuration, null))
          .withMessageContaining(setting.name());
    }
    assertThat(configuration).isEqualTo(new RedCacheConfiguration<>());
  }

  @ParameterizedTest
  @MethodSource("settings")
  void aSettingSurvivesSerialization(Setting setting) throws Throwable {
    var configuration = new RedCacheConfiguration<>();
    setting.set(configuration, setting.good());
    var bytes = new ByteArrayOutputStream();

    new ObjectOutputStream(bytes).writeObject(configuration);
    var copy =
        (RedCacheConfiguration<?, ?>)
            new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();

    assertThat(setting.get(copy)).isNotEqualTo(setting.get(new RedCacheConfiguration<>()));
    if (!setting.good().getClass().isSynthetic()) { // A lambda equals only itself.
      assertThat(copy).isEqualTo(configuration);
    }
  }

  @Test
  void everyMutatorChainsAndIsRefusedByAReadOnlyCopy() {
    var readOnly = new RedCacheConfiguration<>().readOnlyCopy();
    List<Method> inherited =
        Stream.of(RedCacheConfiguration.class.getMethods())
            .filter(method -> method.getName().matches("(set|add|remove).*") && !method.isBridge())
            .filter(method -> !method.getName().equals("setMaximumWeight"))
            .filter(method -> settings().stream().noneMatch(it -> it.method("set").equals(method)))
            .toList();

    assertThat(inherited).hasSize(11);
    for (Method method : inherited) {
      Object[] arguments =
          Stream.of(method.getParameterTypes())
              .map(type -> type == boolean.class ? true : null)
              .toArray();
      assertThat(method.getReturnType()).isEqualTo(RedCacheConfiguration.class);
      assertThatThrownBy(() -> method.invoke(readOnly, arguments))
          .hasCauseInstanceOf(UnsupportedOperationException.class);
    }
    for (Setting setting : settings()) {
      assertThat(setting.method("set").getReturnType()).isEqualTo(RedCacheConfiguration.class);
      assertThatThrownBy(() -> setting.set(readOnly, setting.good()))
          .isInstanceOf(UnsupportedOperationException.class);
    }
  }

  @Test
  void aWeightLimitIsSetWithItsWeigherOrNotAtAll() {
    var configuration = new RedCacheConfiguration<String, String>();
    Weigher<Object, String> weigher = (key, value) -> value.length();

    assertThatIllegalArgumentException()
        .isThrownBy(() -> configuration.setMaximumWeight(0, weigher))
        .withMessageContaining("maximumWeight");
    assertThatThrownBy(() -> configuration.readOnlyCopy().setMaximumWeight(5, weigher))
        .isInstanceOf(UnsupportedOperationException.class);
    assertThat(configuration).isEqualTo(new RedCacheConfiguration<>());

    var copy = new RedCacheConfiguration<>(configuration.setMaximumWeight(5, weigher));
    assertThat(copy.getMaximumWeight()).hasValue(5);
    assertThat(copy.getWeigher()).containsSame(weigher);
  }

  @Test
  void anIdleTimeoutAndALifetimeCombineUntilAPolicyReplacesBoth() {
    var configuration =
        new RedCacheConfiguration<>().setIdleTimeout(SECOND).setTimeToLive(ofSeconds(5));
    assertThat(configuration)
        .isEqualTo(
            new RedCacheConfiguration<>().setTimeToLive(ofSeconds(5)).setIdleTimeout(SECOND));
    assertThat(configuration.getExpiryPolicyFactory().create().getExpiryForAccess())
        .isEqualTo(Policy.seconds(1));

    configuration.setExpiryPolicyFactory(EternalExpiryPolicy.factoryOf());

    assertThat(configuration).isEqualTo(new RedCacheConfiguration<>());
  }

  @Test
  void withNoSettingOfItsOwnItEqualsAPlainConfiguration() {
    var plain = new MutableConfiguration<>().setStatisticsEnabled(true);

    assertThat(new RedCacheConfiguration<>(plain)).isEqualTo(plain).hasSameHashCodeAs(plain);
  }

  @Test
  void theLaterOfALifetimeAndAPolicyWins() {
    var policy = CreatedExpiryPolicy.factoryOf(Policy.seconds(5));
    var configuration =
        new RedCacheConfiguration<>().setTimeToLive(SECOND).setExpiryPolicyFactory(policy);
    assertThat(configuration.getTimeToLive()).isEmpty();

    configuration.setTimeToLive(SECOND);

    assertThat(configuration.getExpiryPolicyFactory().create().getExpiryForUpdate())
        .isEqualTo(Policy.seconds(1));
  }

  @Test
  void defaultsFillInOnlyWhatWasNeverSet() {
    var defaults =
        new RedCacheConfiguration<>()
            .setTimeToLive(SECOND)
            .setRefreshMode(OFF)
            .setMaximumSize(5)
            .setStoreByValue(false);
    var chosen =
        new RedCacheConfiguration<>()
            .setRefreshMode(RED)
            .setStoreByValue(true)
            .setExpiryPolicyFactory(EternalExpiryPolicy.factoryOf());

    assertThat(new RedCacheConfiguration<>().withDefaults(defaults)).isEqualTo(defaults);
    assertThat(chosen.withDefaults(defaults))
        .isEqualTo(new RedCacheConfiguration<>(chosen).setMaximumSize(5));
  }

  @Test
  @SuppressWarnings("unchecked") // JCache asks for a raw class.
  void aCacheKeepsAReadOnlyCopy() {
    var configuration = new RedCacheConfiguration<>().setMaximumSize(5);
    try (Caches caches = new Caches()) {
      Cache<Object, Object> cache = caches.create(configuration);

      configuration.setMaximumSize(6);

      RedCacheConfiguration<?, ?> kept = cache.getConfiguration(RedCacheConfiguration.class);
      assertThat(kept.getMaximumSize()).hasValue(5);
      assertThatThrownBy(() -> kept.setMaximumSize(7))
          .isInstanceOf(UnsupportedOperationException.class);
    }
  }

  @Test
  void entrySettingsAreValuesWithCheckedRanges() {
    EntrySettings none = EntrySettings.defaults();

    assertThat(none.withMaxStale(SECOND).withDropThreshold(0.5).withTimeToLive(SECOND))
        .isEqualTo(none.withTimeToLive(SECOND).withDropThreshold(0.5).withMaxStale(SECOND))
        .isNotEqualTo(none);
    assertThatIllegalArgumentException().isThrownBy(() -> none.withDropThreshold(1.5));
    assertThatIllegalArgumentException().isThrownBy(() -> none.withTimeToLive(NEGATIVE));
    assertThatIllegalArgumentException().isThrownBy(() -> none.withMaxStale(NEGATIVE));
  }
}
