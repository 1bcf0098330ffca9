package io.redcache.remote.internal.outage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redcache.RedCache;
import io.redcache.RedCachingProvider;
import io.redcache.internal.jcache.Manager;
import io.redcache.internal.jcache.Managers;
import io.redcache.internal.store.StoreStatus;
import io.redcache.remote.internal.server.StoreUnreachableException;
import io.redcache.remote.internal.store.RemoteStoreFactory;
import io.redcache.testing.Logs;
import java.util.Properties;
import java.util.stream.Stream;
import javax.cache.CacheException;
import javax.cache.CacheManager;
import javax.cache.configuration.MutableConfiguration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which managers open when nobody answers. */
class OpeningWhileDownTest {
  private final Logs logs = new Logs();
  private volatile CacheException answer = new StoreUnreachableException("no answer", null);
  private final Managers managers =
      new Managers(
          new RedCachingProvider(),
          context ->
              new RemoteStoreFactory(
                  context,
                  "silent",
                  () -> {
                    throw answer;
                  }));

  @AfterEach
  void close() {
    managers.closeAll();
    logs.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "defaults.on-outage=load",
        "defaults.protection=full",
        "caches.c.on-outage=load",
        "caches.c.protection=full"
      })
  void aManagerOpensIfItsSettingsLetAnyCacheCarryOn(String setting) {
    CacheManager manager = open(setting);
    RedCache<String, String> cache =
        RedCache.of(manager.createCache("c", new MutableConfiguration<>()));

    assertThat(cache.get("k", key -> "loaded")).isEqualTo("loaded");
    assertThat(cache.get("k")).isEqualTo("loaded");
    assertThat(manager.unwrap(Manager.class).status()).isEqualTo(new StoreStatus("silent", false));
    assertThatThrownBy(() -> manager.destroyCache("other")).hasMessageContaining("once it is back");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "defaults.ttl=1m",
        "defaults.protection=full defaults.on-outage=fail",
        "defaults.protection=full defaults.mode=off"
      })
  void anyOtherManagerFails(String settings) {
    assertThatThrownBy(() -> open(settings)).isSameAs(answer);
  }

  @Test
  void aRefusedLoginFailsEveryManager() {
    answer = new CacheException("wrong password");

    assertThatThrownBy(() -> open("defaults.on-outage=load")).isSameAs(answer);
  }

  @Test
  void whatNoSharedStoreCanDoIsRefusedAtOnce() {
    CacheManager manager = open("defaults.on-outage=load");

    assertThatThrownBy(
            () -> manager.createCache("c", new MutableConfiguration<>().setStoreByValue(false)))
        .isInstanceOf(UnsupportedOperationException.class);
  }

  private CacheManager open(String settings) {
    Properties properties = new Properties();
    Stream.of(settings.split(" "))
        .map(setting -> setting.split("="))
        .forEach(pair -> properties.put("redcache." + pair[0], pair[1]));
    return managers.open(null, null, properties);
  }
}
