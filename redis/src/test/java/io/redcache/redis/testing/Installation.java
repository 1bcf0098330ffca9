package io.redcache.redis.testing;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;

/**
 * Finds the server's program: the one that {@code -Dredis.server} names, or the one on the path.
 */
public final class Installation {
  public static final String SKIPPED =
      "The Redis tests are SKIPPED: no redis-server is on the path. ./test installs one.";

  private Installation() {}

  /**
   * Whether the tests that need a server should run. With {@code -Dredis.required} they always do,
   * and so fail without one.
   */
  public static boolean isExpected() {
    return Boolean.getBoolean("redis.required")
        || System.getProperty("redis.server") != null
        || find().isPresent();
  }

  static String program() {
    return find().orElseThrow(() -> new IllegalStateException("Cannot find " + name())).toString();
  }

  private static String name() {
    return System.getProperty("redis.server", "redis-server");
  }

  private static Optional<Path> find() {
    return Arrays.stream(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
        .map(folder -> Path.of(folder).resolve(name()))
        .filter(Files::isExecutable)
        .findFirst();
  }
}
