package io.redcache.redis.internal.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import javax.cache.CacheException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RedisSettingsTest {
  @Test
  void aUriHasDefaultsForAllButItsHost() {
    assertThat(RedisUri.parse("redis://cache"))
        .isEqualTo(new RedisUri(false, Login.NONE, List.of(new Address("cache", 6379)), 0, null));
  }

  @Test
  void aUriMayHaveEveryPart() {
    assertThat(RedisUri.parse("rediss-sentinel://shop:p%25+@:/#w@one,[::1]:7/3#main"))
        .isEqualTo(
            new RedisUri(
                true,
                new Login("shop", "p%+@:/#w"),
                List.of(new Address("one", 26_379), new Address("::1", 7)),
                3,
                "main"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"redis://hunter2@cache", "redis://:hunter2@cache/"})
  void aPasswordNeedsNoUser(String uri) {
    assertThat(RedisUri.parse(uri).login()).isEqualTo(new Login(null, "hunter2"));
    assertThat(RedisUri.parse(uri).toString()).doesNotContain("hunter2");
  }

  @Test
  void theKeysForALoginBeatTheUri() {
    assertThat(read("uri", "redis://a:b@cache", "username", "c", "password", " d ").login())
        .isEqualTo(new Login("c", " d "));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "hunter2",
        "http://:hunter2@cache",
        "redis://:hunter2@",
        "redis://:hunter2",
        "redis://user:hunter2",
        "redis://:hunter2@cache:99999",
        "redis://:hunter2%zz@cache",
        "redis://:hunter2@a b",
        "redis://:hunter2@cache/x",
        "redis://cache?password=hunter2",
        "redis://cache#hunter2",
        "redis-sentinel://:hunter2@cache",
        " "
      })
  void aMalformedUriIsExplainedAndNeverQuoted(String uri) {
    Throwable refusal = catchThrowable(() -> read("uri", uri));
    StringWriter trace = new StringWriter();
    refusal.printStackTrace(new PrintWriter(trace));

    assertThat(refusal)
        .isInstanceOf(CacheException.class)
        .hasMessageContainingAll("redcache.redis.uri", "expected");
    assertThat(trace.toString()).doesNotContain("hunter2");
  }

  @Test
  void thereIsNoDefaultServer() {
    assertThatThrownBy(() -> read()).hasMessageContaining("set redcache.redis.uri");
  }

  @ParameterizedTest
  @CsvSource({
    "redis://cache, ca-file, pom.xml, rediss://",
    "redis://cache, sentinel-password, x, redis-sentinel://",
    "rediss://cache, cert-file, pom.xml, key-file",
    "rediss://cache, ca-file, missing.pem, readable",
    "redis://cache, timeout, 0s, 100ms"
  })
  void aSettingThatCannotWorkIsRefused(String uri, String word, String value, String remedy) {
    assertThatThrownBy(() -> read("uri", uri, word, value))
        .hasMessageContainingAll("redcache.redis." + word, remedy);
  }

  @Test
  void theManualDescribesEveryKeyAndThePermissions() throws IOException {
    String page = Files.readString(Path.of("../src-docs/redis.md"));

    assertThat(new RedisKeys().managerKeys())
        .allMatch(key -> page.contains("`" + key.name() + "`"));
    assertThat(page).contains(Client.ACL_RULES, RedisSettings.SSL_OPTIONS);
  }

  private static RedisSettings read(String... wordsAndValues) {
    Properties properties = new Properties();
    for (int i = 0; i < wordsAndValues.length; i += 2) {
      properties.setProperty("redcache.redis." + wordsAndValues[i], wordsAndValues[i + 1]);
    }
    return new RedisSettings(properties);
  }
}
