package io.redcache.redis.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The parts of {@code
 * redis[s][-sentinel]://[[user:]password@]host[:port][,...][/database][#master]}.
 *
 * <p>Neither {@link java.net.URI} nor Lettuce parses it, because their errors quote the text, and
 * with it the password. No message here quotes any part: a stray character can move a password into
 * any of them.
 *
 * @param master the name under which Sentinel knows the master, or null without Sentinel
 */
record RedisUri(
    boolean tls, Login login, List<Address> addresses, int database, @Nullable String master) {
  private static final Pattern SHAPE =
      Pattern.compile(
          "(?i)redis(?<tls>s)?(?<sentinel>-sentinel)?://(?:(?<login>.*)@)?(?<hosts>[^/?#@]+)"
              + "(?:/(?<database>\\d{1,9})?)?(?:#(?<master>[^@]+))?");
  private static final Pattern HOST =
      Pattern.compile("(?:(?<name>[\\w.-]+)|\\[(?<ipv6>[\\w:.%]+)\\])(?::(?<port>\\d{1,5}))?");
  private static final int SERVER_PORT = 6379;
  private static final int SENTINEL_PORT = 26_379;
  private static final int HIGHEST_PORT = 65_535;

  /**
   * Parses a URI.
   *
   * @throws IllegalArgumentException saying what is expected
   */
  static RedisUri parse(String text) {
    Matcher uri = SHAPE.matcher(text);
    require(
        uri.matches(),
        "redis://host:6379, rediss://user:password@host:6379/0 or"
            + " redis-sentinel://host:26379,other:26379#master, with no query");
    boolean sentinel = uri.group("sentinel") != null;
    String master = uri.group("master");
    require(
        sentinel == (master != null),
        "#master-name at the end of a redis-sentinel:// URI, and of no other");
    List<Address> addresses =
        Arrays.stream(uri.group("hosts").split(",", -1))
            .map(host -> address(host.strip(), sentinel ? SENTINEL_PORT : SERVER_PORT))
            .toList();
    String database = uri.group("database");
    return new RedisUri(
        uri.group("tls") != null,
        login(uri.group("login")),
        addresses,
        database == null ? 0 : Integer.parseInt(database),
        master == null ? null : decode(master));
  }

  private static Address address(String text, int defaultPort) {
    Matcher host = HOST.matcher(text);
    require(host.matches(), "hosts such as cache-1:6379, 10.0.0.2 or [::1]:6379");
    int port = host.group("port") == null ? defaultPort : Integer.parseInt(host.group("port"));
    require(port > 0 && port <= HIGHEST_PORT, "a port from 1 to " + HIGHEST_PORT);
    return new Address(host.group(host.group("name") == null ? "ipv6" : "name"), port);
  }

  private static Login login(@Nullable String text) {
    if (text == null) {
      return Login.NONE;
    }
    int colon = text.indexOf(':');
    String password = decode(text.substring(colon + 1));
    return new Login(
        colon > 0 ? decode(text.substring(0, colon)) : null, password.isEmpty() ? null : password);
  }

  private static String decode(String text) {
    require(
        !Pattern.compile("%(?!\\p{XDigit}{2})").matcher(text).find(),
        "two hexadecimal digits after each %, so write % itself as %25");
    return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
  }

  private static void require(boolean holds, String expected) {
    if (!holds) {
      throw new IllegalArgumentException("expected " + expected);
    }
  }
}
