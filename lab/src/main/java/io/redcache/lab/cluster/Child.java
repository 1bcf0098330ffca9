package io.redcache.lab.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.delayedExecutor;
import static java.util.concurrent.TimeUnit.MINUTES;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/** A process that this JVM started, and that never outlives it. */
public final class Child implements AutoCloseable {
  private static final String JAVA =
      Path.of(System.getProperty("java.home"), "bin", "java").toString();
  private static final int PATIENCE_MINUTES = 15;

  private final Process process;

  /** Starts a JVM. */
  public Child(String classPath, String... arguments) throws IOException {
    this(
        Stream.concat(Stream.of(JAVA, "-Xmx512m", "-cp", classPath), Stream.of(arguments))
            .toList());
  }

  /** Starts any program. */
  public Child(List<String> command) throws IOException {
    process = new ProcessBuilder(command).redirectErrorStream(true).start();
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
  }

  /** Writes a line to its input. */
  public void tell(String line) throws IOException {
    process.outputWriter(UTF_8).append(line).append('\n').flush();
  }

  /** Reads up to a line with the marker, and returns what follows the marker. */
  public String readAfter(String marker) throws IOException {
    Future<?> watchdog =
        CompletableFuture.runAsync(this::close, delayedExecutor(PATIENCE_MINUTES, MINUTES));
    StringBuilder before = new StringBuilder();
    try {
      for (String line; (line = process.inputReader(UTF_8).readLine()) != null; ) {
        if (line.contains(marker)) {
          return line.substring(line.indexOf(marker) + marker.length());
        }
        before.append(line).append('\n');
      }
    } finally {
      watchdog.cancel(false);
    }
    throw new IOException("A process ended early:\n" + before);
  }

  /** Discards all further output, so that the JVM never blocks on a full pipe. */
  public void ignoreOutput() {
    Thread reader = new Thread(() -> process.inputReader(UTF_8).lines().forEach(line -> {}));
    reader.setUncaughtExceptionHandler((thread, closed) -> {});
    reader.setDaemon(true);
    reader.start();
  }

  /** Stops the process in its tracks, or lets it go on. Its connections stay open. */
  public void setFrozen(boolean frozen) throws IOException, InterruptedException {
    String command = (frozen ? "kill -STOP " : "kill -CONT ") + process.pid();
    if (new ProcessBuilder("sh", "-c", command).inheritIO().start().waitFor() != 0) {
      throw new IOException("'" + command + "' failed");
    }
  }

  @Override
  public void close() {
    process.destroyForcibly();
  }
}
