package io.redcache.lab.cluster;

import io.redcache.lab.cli.Options;
import io.redcache.lab.cli.UsageException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A Redis or Valkey of our own on 127.0.0.1, which saves nothing.
 *
 * @param process the server
 * @param uri where clients find it
 */
public record LoopbackRedis(Child process, String uri) implements AutoCloseable {
  /** Reads the option that names the server. By default it is the one that {@code ./test} uses. */
  public static String program(Options options) {
    Path installed =
        Path.of(System.getProperty("user.home"), ".cache/redcache/redis/bin/redis-server");
    return options.text(
        "redis-server",
        Files.isExecutable(installed) ? installed.toString() : "redis-server",
        "The program that is Redis or Valkey");
  }

  /** Starts a server on a free port. */
  public static LoopbackRedis start(String program) throws IOException {
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    Child process;
    try {
      process =
          new Child(
              List.of(
                  program, "--bind", "127.0.0.1", "--port", Integer.toString(port), "--save", ""));
    } catch (IOException e) {
      throw new UsageException(
          "Cannot run '" + program + "'. Run ./test once, or name a server with --redis-server.");
    }
    process.readAfter("Ready to accept");
    process.ignoreOutput();
    return new LoopbackRedis(process, "redis://127.0.0.1:" + port);
  }

  @Override
  public void close() {
    process.close();
  }
}
