package io.redcache.redis.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A server of our own on a free port of 127.0.0.1. It saves nothing, and ends with this JVM. */
public final class RedisProcess implements AutoCloseable {
  public static final String HOST = "127.0.0.1";

  private static final int PATIENCE_SECONDS = 60;
  private static final int TRIES = 5;
  private static @Nullable RedisProcess shared;

  private final Path folder = temporaryFolder();
  private final Thread exitHook = new Thread(this::destroy);
  private final List<String> lines;
  private final List<String> flags;
  private int port;
  private int sparePort;
  private volatile Process process;

  private RedisProcess(List<String> lines, List<String> flags) {
    this.lines = lines;
    this.flags = flags;
    Runtime.getRuntime().addShutdownHook(exitHook);
    // Another program may take a free port before the server does.
    for (int tries = 0; tries < TRIES; tries++) {
      port = freePort();
      sparePort = freePort();
      if (launch()) {
        return;
      }
    }
    throw new IllegalStateException("The server did not start: " + log());
  }

  /**
   * Starts a server.
   *
   * @param lines of its configuration, in which {@code $SPARE} stands for {@link #sparePort}
   */
  public static RedisProcess start(String... lines) {
    return new RedisProcess(List.of(lines), List.of());
  }

  /** Starts a Sentinel that alone watches a master, under the name {@code main}. */
  public static RedisProcess sentinelOf(RedisProcess master, String... more) {
    List<String> lines =
        new ArrayList<>(List.of("sentinel monitor main " + HOST + " " + master.port + " 1"));
    lines.addAll(List.of(more));
    return new RedisProcess(lines, List.of("--sentinel"));
  }

  /** One server for all the tests in this JVM that do it no harm. */
  public static synchronized RedisProcess shared() {
    if (shared == null) {
      shared = start();
    }
    return shared;
  }

  public int port() {
    return port;
  }

  /** A second port, for TLS or the cluster bus. */
  public int sparePort() {
    return sparePort;
  }

  public String address() {
    return HOST + ":" + port;
  }

  public String uri() {
    return "redis://" + address();
  }

  /**
   * Runs a command on a connection of its own, as the default user.
   *
   * @return a string with one character for each byte, a number, a list of such, or null
   */
  public Object call(Object... words) {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      socket.setSoTimeout((int) SECONDS.toMillis(PATIENCE_SECONDS));
      StringBuilder command = new StringBuilder("*" + words.length + "\r\n");
      for (Object word : words) {
        command
            .append('$')
            .append(word.toString().length())
            .append("\r\n")
            .append(word)
            .append("\r\n");
      }
      socket.getOutputStream().write(command.toString().getBytes(ISO_8859_1));
      return read(new DataInputStream(new BufferedInputStream(socket.getInputStream())));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The names of the keys that match a pattern. */
  public List<String> keys(String pattern) {
    return ((List<?>) call("KEYS", pattern)).stream().map(String.class::cast).toList();
  }

  public void kill() {
    process.destroyForcibly().onExit().join();
  }

  /** Kills the server if it runs, and starts an empty one on the same port. */
  public void restart() {
    kill();
    await("the port is free again", this::launch);
  }

  public void freeze() {
    signal("STOP");
  }

  public void thaw() {
    signal("CONT");
  }

  @Override
  public void close() {
    Runtime.getRuntime().removeShutdownHook(exitHook);
    destroy();
  }

  /** Polls until something is so. */
  public static void await(String what, BooleanSupplier isSo) {
    long deadline = System.nanoTime() + SECONDS.toNanos(PATIENCE_SECONDS);
    while (!isSo.getAsBoolean()) {
      if (System.nanoTime() - deadline > 0) {
        throw new AssertionError("Gave up waiting until " + what);
      }
      LockSupport.parkNanos(MILLISECONDS.toNanos(10));
    }
  }

  private boolean launch() {
    List<String> configuration =
        new ArrayList<>(
            List.of("bind " + HOST, "port " + port, "repl-diskless-sync-delay 0", "save \"\""));
    lines.forEach(line -> configuration.add(line.replace("$SPARE", Integer.toString(sparePort))));
    List<String> command = new ArrayList<>(List.of(Installation.program(), "./server.conf"));
    command.addAll(flags);
    try {
      Files.write(folder.resolve("server.conf"), configuration);
      Files.deleteIfExists(folder.resolve("dump.rdb"));
      process =
          new ProcessBuilder(command)
              .directory(folder.toFile())
              .redirectErrorStream(true)
              .redirectOutput(folder.resolve("log").toFile())
              .start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    // The log, unlike a connection, cannot be another server's.
    await(
        "the server starts",
        () -> !process.isAlive() || log().matches("(?s).*(Ready to accept|\\+monitor).*"));
    return process.isAlive();
  }

  private String log() {
    try {
      return Files.readString(folder.resolve("log"), ISO_8859_1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void signal(String name) {
    try {
      new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start().onExit().join();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void destroy() {
    if (process != null) {
      kill();
    }
    for (File file : Objects.requireNonNullElse(folder.toFile().listFiles(), new File[0])) {
      file.delete();
    }
    folder.toFile().delete();
  }

  private static @Nullable Object read(DataInputStream in) throws IOException {
    byte type = in.readByte();
    StringBuilder text = new StringBuilder();
    for (byte next = in.readByte(); next != '\n'; next = in.readByte()) {
      text.append((char) next);
    }
    String line = text.toString().strip();
    if (type == '-') {
      throw new IllegalStateException(line);
    }
    if (type == '+') {
      return line;
    }
    long number = Long.parseLong(line);
    if (type == ':') {
      return number;
    }
    if (number < 0) {
      return null;
    }
    if (type == '$') {
      return new String(in.readNBytes((int) number + 2), 0, (int) number, ISO_8859_1);
    }
    List<Object> items = new ArrayList<>();
    while (items.size() < number) {
      items.add(read(in));
    }
    return items;
  }

  private static int freePort() {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Path temporaryFolder() {
    try {
      return Files.createTempDirectory("redcache-redis");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
