package io.redcache.redis.internal.client;

import static io.redcache.redis.internal.client.RedisKeys.CA_FILE;
import static io.redcache.redis.internal.client.RedisKeys.CERT_FILE;
import static io.redcache.redis.internal.client.RedisKeys.KEY_FILE;
import static io.redcache.redis.internal.client.RedisKeys.PASSWORD;
import static io.redcache.redis.internal.client.RedisKeys.SENTINEL_PASSWORD;
import static io.redcache.redis.internal.client.RedisKeys.SENTINEL_USERNAME;
import static io.redcache.redis.internal.client.RedisKeys.TIMEOUT;
import static io.redcache.redis.internal.client.RedisKeys.URI;
import static io.redcache.redis.internal.client.RedisKeys.USERNAME;

import io.lettuce.core.SslOptions;
import io.redcache.internal.settings.Key;
import java.io.File;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import javax.cache.CacheException;

/** Which servers a manager's settings name, and how to log in to them. */
public final class RedisSettings {
  /** The property that may hold Lettuce's {@link SslOptions}, for what the PEM files cannot say. */
  public static final String SSL_OPTIONS = "lettuce.ssl-options";

  private static final Duration CLASS_LOADING = Duration.ofSeconds(15);
  private static final List<Key<?>> TLS_KEYS = List.of(CA_FILE, CERT_FILE, KEY_FILE);

  private final RedisUri uri;
  private final Login login;
  private final Login sentinelLogin;
  private final Duration timeout;
  private final SslOptions tls;

  /**
   * Reads the settings.
   *
   * @throws CacheException naming the key that is missing or wrong
   */
  public RedisSettings(Properties properties) {
    uri = uri(properties);
    login = login(properties, USERNAME, PASSWORD, uri.login());
    sentinelLogin = login(properties, SENTINEL_USERNAME, SENTINEL_PASSWORD, Login.NONE);
    timeout = TIMEOUT.get(properties);
    tls = tls(properties);
    if (uri.master() == null) {
      refuse(properties, List.of(SENTINEL_USERNAME, SENTINEL_PASSWORD), "redis-sentinel://");
    }
    if (!uri.tls()) {
      refuse(properties, TLS_KEYS, "rediss://");
    }
  }

  /** How long a call may take. */
  public Duration timeout() {
    return timeout;
  }

  /** How long a JVM's first connection may take, most of which can go on loading classes. */
  Duration firstTimeout() {
    return timeout.plus(CLASS_LOADING);
  }

  RedisUri uri() {
    return uri;
  }

  Login login() {
    return login;
  }

  Login sentinelLogin() {
    return sentinelLogin;
  }

  SslOptions tls() {
    return tls;
  }

  private static RedisUri uri(Properties properties) {
    return URI.parse(properties, RedisUri::parse)
        .orElseThrow(
            () ->
                new CacheException(
                    "No Redis server is named; set "
                        + URI.name()
                        + ", as in redis://127.0.0.1:6379"));
  }

  private static Login login(
      Properties properties, Key<String> user, Key<String> password, Login otherwise) {
    String secret = Objects.toString(properties.get(password.name()), "");
    return new Login(
        user.find(properties).orElse(otherwise.user()),
        secret.isEmpty() ? otherwise.password() : secret);
  }

  private SslOptions tls(Properties properties) {
    Object given = properties.get(SSL_OPTIONS);
    if (given != null) {
      if (given instanceof SslOptions options
          && uri.tls()
          && TLS_KEYS.stream().noneMatch(key -> properties.containsKey(key.name()))) {
        return options;
      }
      throw new CacheException(
          SSL_OPTIONS
              + " must hold an io.lettuce.core.SslOptions, with a rediss:// URI and no PEM files");
    }
    SslOptions.Builder options = SslOptions.builder().handshakeTimeout(firstTimeout());
    CA_FILE.parse(properties, RedisSettings::file).ifPresent(options::trustManager);
    Optional<File> certificate = CERT_FILE.parse(properties, RedisSettings::file);
    Optional<File> key = KEY_FILE.parse(properties, RedisSettings::file);
    if (certificate.isPresent() && key.isPresent()) {
      options.keyManager(certificate.get(), key.get(), null);
    } else if (certificate.isPresent() || key.isPresent()) {
      throw new CacheException(
          "A client certificate needs both " + CERT_FILE.name() + " and " + KEY_FILE.name());
    }
    return options.build();
  }

  private static File file(String path) {
    File file = new File(path);
    if (!file.isFile() || !file.canRead()) {
      throw new IllegalArgumentException("expected the path of a readable PEM file");
    }
    return file;
  }

  private static void refuse(Properties properties, List<Key<?>> keys, String scheme) {
    for (Key<?> key : keys) {
      if (properties.containsKey(key.name())) {
        throw new CacheException(
            "%s has no effect unless %s starts with %s".formatted(key.name(), URI.name(), scheme));
      }
    }
  }

  public int database() {
    return uri.database();
  }
}
