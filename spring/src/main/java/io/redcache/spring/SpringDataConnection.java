package io.redcache.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.lettuce.core.SslVerifyMode;
import io.redcache.spring.internal.StarterKeys;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.context.ApplicationContext;
import org.springframework.data.redis.connection.RedisClusterConfiguration;
import org.springframework.data.redis.connection.RedisConfiguration.WithAuthentication;
import org.springframework.data.redis.connection.RedisNode;
import org.springframework.data.redis.connection.RedisPassword;
import org.springframework.data.redis.connection.RedisSentinelConfiguration;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/**
 * Copies the application's Redis connection into the store's settings. It reads the connection
 * factory, where Boot's properties, connection details and SSL bundle have all come together. The
 * store opens connections of its own, because the factory's send a write again after a
 * reconnection.
 */
final class SpringDataConnection {
  private static final String PREFIX = "redcache.redis.";

  private final Map<String, Object> settings = new HashMap<>();

  private SpringDataConnection() {}

  static Map<String, Object> settings(ApplicationContext context) {
    LettuceConnectionFactory factory =
        context.getBeanProvider(LettuceConnectionFactory.class).getIfUnique();
    if (factory == null) {
      throw refusal("needs one LettuceConnectionFactory bean, or a primary one");
    }
    SpringDataConnection copy = new SpringDataConnection();
    // The factory's getters answer localhost:6379 for a kind of connection that they do not cover.
    Object servers = new DirectFieldAccessor(factory).getPropertyValue("configuration");
    copy.copyServers(
        copy.copyTls(factory.getClientConfiguration()),
        servers != null ? servers : factory.getStandaloneConfiguration());
    return copy.settings;
  }

  /** Returns the URI's scheme. */
  private String copyTls(LettuceClientConfiguration client) {
    if (client.getRedisCredentialsProviderFactory().isPresent()) {
      throw refusal("cannot use a RedisCredentialsProviderFactory");
    }
    if (!client.isUseSsl()) {
      return "redis";
    }
    if (client.isStartTls() || client.getVerifyMode() != SslVerifyMode.FULL) {
      throw refusal("cannot use StartTLS, or TLS that does not verify the server");
    }
    client
        .getClientOptions()
        .ifPresent(options -> settings.put("lettuce.ssl-options", options.getSslOptions()));
    return "rediss";
  }

  private void copyServers(String scheme, Object servers) {
    String uri;
    if (servers instanceof RedisStandaloneConfiguration one) {
      uri = "://" + address(one.getHostName(), one.getPort()) + "/" + one.getDatabase();
    } else if (servers instanceof RedisClusterConfiguration cluster) {
      uri = "://" + addresses(cluster.getClusterNodes());
    } else if (servers instanceof RedisSentinelConfiguration sentinel) {
      String master = Objects.requireNonNull(sentinel.getMaster()).getName();
      uri =
          "-sentinel://"
              + addresses(sentinel.getSentinels())
              + "/"
              + sentinel.getDatabase()
              + "#"
              + URLEncoder.encode(master, UTF_8).replace("+", "%20");
      copyLogin("sentinel-", sentinel.getSentinelUsername(), sentinel.getSentinelPassword());
    } else {
      throw refusal("copies only a connection to one server, to Sentinel or to a cluster");
    }
    settings.put(PREFIX + "uri", scheme + uri);
    WithAuthentication login = (WithAuthentication) servers;
    copyLogin("", login.getUsername(), login.getPassword());
  }

  private void copyLogin(String whose, @Nullable String user, RedisPassword password) {
    if (user != null) {
      settings.put(PREFIX + whose + "username", user);
    }
    password.map(String::new).ifPresent(text -> settings.put(PREFIX + whose + "password", text));
  }

  private static String addresses(Set<RedisNode> nodes) {
    return nodes.stream()
        .map(
            node ->
                address(
                    Objects.requireNonNull(node.getHost()), Objects.requireNonNull(node.getPort())))
        .collect(joining(","));
  }

  private static String address(String host, int port) {
    return (host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host) + ":" + port;
  }

  private static CacheException refusal(String reason) {
    return new CacheException(
        StarterKeys.USE_SPRING_DATA.name() + " " + reason + "; set " + PREFIX + "uri instead");
  }
}
