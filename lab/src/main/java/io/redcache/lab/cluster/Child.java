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

/** A JVM that this one started, and that never outlives it. */
final class Child implements AutoCloseable {
  private static final int PATIENCE_MINUTES = 15;

  private final Process process;

  Child(String classPath, String... arguments) throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    List<String> command =
        Stream.concat(Stream.of(java, "-Xmx512m", "-cp", classPath), Stream.of(arguments)).toList();
    process = new ProcessBuilder(command).redirectErrorStream(true).start();
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
  }

  void tell(String line) throws IOException {
    process.outputWriter(UTF_8).append(line).append('\n').flush();
  }

  /** Reads up to a line with the marker, and returns what follows the marker. */
  String readAfter(String marker) throws IOException {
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
    throw new IOException("A JVM of the cluster ended early:\n" + before);
  }

  /** Discards all further output, so that the JVM never blocks on a full pipe. */
  void ignoreOutput() {
    Thread reader = new Thread(() -> process.inputReader(UTF_8).lines().forEach(line -> {}));
    reader.setUncaughtExceptionHandler((thread, closed) -> {});
    reader.setDaemon(true);
    reader.start();
  }

  @Override
  public void close() {
    process.destroyForcibly();
  }
}
