package io.redcache.redis.internal.client;

import io.redcache.internal.settings.DeclaredKeys;
import io.redcache.internal.settings.Key;
import io.redcache.internal.settings.ValueType;
import java.time.Duration;
import java.util.List;

/** The settings that only Redis has. */
public final class RedisKeys implements DeclaredKeys {
  public static final Key<String> URI =
      text(
              "uri",
              "The server, some nodes of a cluster, or the Sentinels, as in redis://127.0.0.1:6379.")
          .asSecret();
  public static final Key<String> USERNAME = text("username", "ACL user, in place of the URI's.");
  public static final Key<String> PASSWORD =
      text("password", "Password, in place of the URI's.").asSecret();
  public static final Key<String> SENTINEL_USERNAME =
      text("sentinel-username", "ACL user on the Sentinels.");
  public static final Key<String> SENTINEL_PASSWORD =
      text("sentinel-password", "Password on the Sentinels.").asSecret();
  public static final Key<Duration> TIMEOUT =
      Key.of(
              "redcache.redis.timeout",
              ValueType.duration("100ms", "1h"),
              "How long a call to Redis may take, connecting included.")
          .withDefault("3s");
  public static final Key<String> CA_FILE =
      text("ca-file", "PEM file of the certificates to trust. Unset, the JVM's are trusted.");
  public static final Key<String> CERT_FILE =
      text("cert-file", "PEM file of the client's certificate, for mutual TLS.");
  public static final Key<String> KEY_FILE =
      text("key-file", "PEM file of that certificate's PKCS #8 key.");

  @Override
  public List<Key<?>> managerKeys() {
    return List.of(
        URI,
        USERNAME,
        PASSWORD,
        SENTINEL_USERNAME,
        SENTINEL_PASSWORD,
        TIMEOUT,
        CA_FILE,
        CERT_FILE,
        KEY_FILE);
  }

  private static Key<String> text(String word, String description) {
    return Key.of("redcache.redis." + word, ValueType.TEXT, description);
  }
}
