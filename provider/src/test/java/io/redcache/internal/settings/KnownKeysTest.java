package io.redcache.internal.settings;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import javax.cache.CacheException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Keys that a module declares. */
class KnownKeysTest {
  private static final Key<Duration> WAIT =
      Key.of("redcache.shelf.wait", ValueType.duration("1s", "1m"), "Waits.").withDefault("5s");
  private static final Key<Integer> PIN =
      Key.of("redcache.shelf.pin", ValueType.COUNT, "Opens.").asSecret();
  private static final Key<Integer> WIDTH = Key.of("width", ValueType.number(1, 9), "Spans.");
  private static final KnownKeys ALONE = new KnownKeys(List.of());
  private static final KnownKeys WITH_SHELF =
      new KnownKeys(
          List.of(
              new DeclaredKeys() {
                @Override
                public List<Key<?>> managerKeys() {
                  return List.of(WAIT, PIN);
                }

                @Override
                public List<Key<?>> cacheKeys() {
                  return List.of(WIDTH);
                }
              }));

  @Test
  void aDeclaredKeyIsAcceptedAndRead() {
    Properties given =
        properties(
            Map.of(
                "redcache.shelf.wait",
                "9s",
                "redcache.defaults.width",
                "2",
                "redcache.caches.a.width",
                "3"));
    Settings settings =
        new Settings(List.of(new Source("a test", given, WITH_SHELF)), new Properties());

    assertThat(WAIT.get(settings.storeProperties())).isEqualTo(ofSeconds(9));
    assertThat(WAIT.get(new Properties())).isEqualTo(ofSeconds(5));
    assertThat(WIDTH.findFor("a", settings.storeProperties())).contains(3);
    assertThat(WIDTH.findFor("b", settings.storeProperties())).contains(2);
    assertThat(settings.declaredCaches()).containsExactly("a");
  }

  @Test
  void aMisspeltKeyOrABadValueFails() {
    assertFails(WITH_SHELF, "redcache.shelf.wiat", "did you mean redcache.shelf.wait?");
    assertFails(WITH_SHELF, "redcache.caches.a.widht", "did you mean redcache.caches.a.width?");
    assertFails(WITH_SHELF, "redcache.caches.a.width", "from 1 to 9");
    assertThatThrownBy(() -> WAIT.get(properties(Map.of(WAIT.name(), "2m"))))
        .hasMessageContainingAll(WAIT.name(), "2m", "from 1s to 1m");
  }

  @Test
  void withNoModuleOnlyTheFirstReleasesKeysAreAccepted() {
    assertThat(
            new Source("a test", properties(Map.of("redcache.cluster.name", "shop")), ALONE)
                .ourKeys())
        .hasSize(1);
    assertFails(ALONE, "redcache.cluster.nmae", "did you mean redcache.cluster.name?");
    assertFails(ALONE, "redcache.redis.uri", "io.redcache:redcache-redis");
  }

  @Test
  void aSecretIsNeverShown() {
    assertThatThrownBy(() -> PIN.find(properties(Map.of(PIN.name(), "hunter2"))))
        .hasMessageContaining(PIN.name())
        .hasMessageNotContaining("hunter2")
        .hasNoCause();
  }

  @Test
  void aSourceThatCannotListItsKeysIsAskedForThem() {
    var values =
        Map.of(
            "redcache.defaults.max-size",
            "7",
            "redcache.caches.a.ttl",
            "3s",
            "redcache.caches.b.ttl",
            "soon",
            "redcache.caches.c.width",
            "2");
    Settings settings =
        new Settings(
            List.of(Source.lookingUp("a vault", values::get, WITH_SHELF)), new Properties());

    assertThat(settings.applyTo("a", SettingsTest.bare()))
        .isEqualTo(SettingsTest.bare().setMaximumSize(7).setTimeToLive(ofSeconds(3)));
    assertThatThrownBy(() -> settings.applyTo("b", SettingsTest.bare()))
        .hasMessageContainingAll("a vault", "redcache.caches.b.ttl");
    assertThatThrownBy(() -> settings.applyTo("c", SettingsTest.bare()))
        .hasMessageContainingAll("a vault", "redcache.caches.c.width");
  }

  @ParameterizedTest
  @EnumSource
  void aDescribedDefaultIsTheConfigurationsOwn(CacheKey key) {
    var bare = SettingsTest.bare();

    assertThat(key.chosenIn(bare)).isEmpty();
    key.key()
        .defaultText()
        .ifPresent(
            text -> {
              assertThat(key.valueIn(bare)).contains(text);
              assertThat(key.valueIn(key.set(bare, text))).contains(text);
            });
  }

  private static void assertFails(KnownKeys known, String key, String advice) {
    assertThatExceptionOfType(CacheException.class)
        .isThrownBy(() -> new Source("a test", properties(Map.of(key, "10")), known))
        .withMessageContainingAll(key, advice);
  }

  private static Properties properties(Map<String, String> values) {
    Properties properties = new Properties();
    properties.putAll(values);
    return properties;
  }
}
