package io.redcache.hazelcast.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Collectors;

/** Another JVM, which a test talks to in lines and closes by killing it. */
public final class Jvm implements AutoCloseable {
  private static final long PATIENCE_SECONDS = 120;
  private static final String ENDED = "(the process ended)";

  private final Process process;
  private final PrintStream input;
  private final BlockingQueue<String> output = new LinkedBlockingQueue<>();

  private Jvm(Process process) {
    this.process = process;
    input = new PrintStream(process.getOutputStream(), true, UTF_8);
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    Thread reader = new Thread(this::readOutput, "output of " + process.pid());
    reader.setDaemon(true);
    reader.start();
  }

  /** Runs a main class of the tests. */
  public static Jvm run(Class<?> main, List<String> flags, String... arguments) {
    List<String> command = new ArrayList<>(flags);
    command.addAll(List.of("-Dhazelcast.logging.type=none", main.getName()));
    command.addAll(List.of(arguments));
    return start(System.getProperty("java.class.path"), command);
  }

  public static Jvm start(String classPath, List<String> arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-Xmx256m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    command.addAll(arguments);
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().put("CLASSPATH", classPath);
    try {
      return new Jvm(builder.start());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The class path of the jars or folders that hold some classes. */
  public static String classPathOf(Class<?>... types) {
    return Arrays.stream(types).map(Jvm::jarOf).collect(Collectors.joining(File.pathSeparator));
  }

  static String jarOf(Class<?> type) {
    try {
      return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI()).toString();
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  public void send(String line) {
    input.println(line);
  }

  /** Sends a command to an {@link Application}, and returns its answer. */
  public String ask(String command) {
    send(command);
    return answer();
  }

  public String answer() {
    return await(Application.ANSWER);
  }

  /** Skips output up to a line with the marker, and returns the rest of that line. */
  public String await(String marker) {
    long deadline = System.nanoTime() + SECONDS.toNanos(PATIENCE_SECONDS);
    StringBuilder skipped = new StringBuilder();
    try {
      for (String line; (line = output.poll(deadline - System.nanoTime(), NANOSECONDS)) != null; ) {
        int at = line.indexOf(marker);
        if (at >= 0) {
          return line.substring(at + marker.length());
        }
        skipped.append(line).append('\n');
        if (line.equals(ENDED)) {
          break;
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    close();
    throw new AssertionError("No '" + marker + "' in:\n" + skipped);
  }

  public boolean exitsByItself() throws InterruptedException {
    return process.waitFor(PATIENCE_SECONDS, SECONDS) && process.exitValue() == 0;
  }

  /** Ends the process with no chance to say goodbye. */
  public void kill() {
    process.destroyForcibly().onExit().join();
  }

  /** Stops the process in its tracks. Its connections stay open. */
  public void freeze() {
    signal("STOP");
  }

  public void thaw() {
    signal("CONT");
  }

  @Override
  public void close() {
    kill();
  }

  private void signal(String name) {
    try {
      new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start().onExit().join();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void readOutput() {
    try {
      process.inputReader(UTF_8).lines().forEach(output::add);
    } catch (UncheckedIOException e) {
      output.add(e.toString());
    }
    output.add(ENDED);
  }
}
