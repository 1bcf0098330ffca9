package io.redcache.redis.internal.client;

import static io.redcache.internal.settings.ClusterKey.REDIS_URI;
import static io.redcache.internal.settings.ClusterKey.REDIS_USERNAME;
import static io.redcache.internal.settings.ClusterKey.REDIS_PASSWORD;
import static io.redcache.internal.settings.ClusterKey.REDIS_SENTINEL_USERNAME;
import static io.redcache.internal.settings.ClusterKey.REDIS_SENTINEL_PASSWORD;
import static io.redcache.internal.settings.ClusterKey.REDIS_TIMEOUT;
import static io.redcache.internal.settings.ClusterKey.REDIS_CA_FILE;
import static io.redcache.internal.settings.ClusterKey.REDIS_CERT_FILE;
import static io.redcache.internal.settings.ClusterKey.REDIS_KEY_FILE;

import io.lettuce.core.SslOptions;
import java.io.File;
import java.net.URI;

/** Which servers a manager's settings name, and how to log in to them. */
public final class RedisSettings {
  /** The property that may hold Lettuce's {@link SslOptions}, for what the PEM files cannot say. */
  public static final String SSL_OPTIONS = "lettuce.ssl-options";

  private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(3);
  private static final Duration SHORTEST_TIMEOUT = Duration.ofMillis(100);
  private static final List<ClusterKey> TLS_KEYS = List.of(REDIS_CA_FILE, REDIS_CERT_FILE, REDIS_KEY_FILE);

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
    login = login(properties, REDIS_USERNAME, REDIS_PASSWORD, uri.login());
    sentinelLogin = login(properties, REDIS_SENTINEL_USERNAME, REDIS_SENTINEL_PASSWORD, Login.NONE);
    timeout = REDIS_TIMEOUT.parse(properties, RedisSettings::timeout).orElse(DEFAULT_TIMEOUT);
    tls = tls(properties);
    if (uri.master() == null) {
      refuse(properties, List.of(REDIS_SENTINEL_USERNAME, REDIS_SENTINEL_PASSWORD), "redis-sentinel://");
    }
    if (!uri.tls()) {
      refuse(properties, TLS_KEYS, "rediss://");
    }
  }

  /** How long a call may take. */
  public Duration timeout() {
    return timeout;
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
    Object text = properties.get(REDIS_URI.key());
    if (text == null) {
      throw new CacheException(
          "No Redis server is named; set " + REDIS_URI.key() + ", as in redis://127.0.0.1:6379");
    }
    try {
      return RedisUri.parse(text.toString().strip());
    } catch (IllegalArgumentException e) {
      throw new CacheException(REDIS_URI.key() + " is malformed; " + e.getMessage(), e);
    }
  }

  private static Login login(Properties properties, ClusterKey user, ClusterKey password, Login otherwise) {
    String secret = Objects.toString(properties.get(password.key()), "");
    return new Login(
        user.find(properties).orElse(otherwise.user()),
        secret.isEmpty() ? otherwise.password() : secret);
  }

  private static Duration timeout(String text) {
    Duration timeout = Values.duration(text);
    if (timeout.compareTo(SHORTEST_TIMEOUT) < 0 || timeout.compareTo(Duration.ofHours(1)) > 0) {
      throw new IllegalArgumentException("expected a duration from 100ms to 1h");
    }
    return timeout;
  }

  private SslOptions tls(Properties properties) {
    Object given = properties.get(SSL_OPTIONS);
    if (given != null) {
      if (given instanceof SslOptions options && uri.tls() && TLS_KEYS.stream().noneMatch(key -> properties.containsKey(key.key()))) {
        return options;
      }
      throw new CacheException(
          SSL_OPTIONS + " must hold an io.lettuce.core.SslOptions, with a rediss:// URI and no PEM files");
    }
    SslOptions.Builder options = SslOptions.builder().handshakeTimeout(timeout);
    REDIS_CA_FILE.parse(properties, RedisSettings::file).ifPresent(options::trustManager);
    Optional<File> certificate = REDIS_CERT_FILE.parse(properties, RedisSettings::file);
    Optional<File> key = REDIS_KEY_FILE.parse(properties, RedisSettings::file);
    if (certificate.isPresent() && key.isPresent()) {
      options.keyManager(certificate.get(), key.get(), null);
    } else if (certificate.isPresent() || key.isPresent()) {
      throw new CacheException(
          "A client certificate needs both " + REDIS_CERT_FILE.key() + " and " + REDIS_KEY_FILE.key());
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

  private static void refuse(Properties properties, List<ClusterKey> keys, String scheme) {
    for (ClusterKey key : keys) {
      if (properties.containsKey(key.key())) {
        throw new CacheException(
            "%s has no effect unless %s starts with %s".formatted(key.key(), REDIS_URI.key(), scheme));
      }
    }
  }
}
