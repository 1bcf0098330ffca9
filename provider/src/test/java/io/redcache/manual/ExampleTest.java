package io.redcache.manual;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.RedCache;
import java.io.File;
import java.net.URISyntaxException;
import java.nio.file.Path;
import javax.cache.Cache;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExampleTest {
  @Test
  void theExampleNeedsOnlyTheCacheApiAndItsJvmExits(@TempDir Path folder) throws Exception {
    String classPath =
        String.join(
            File.pathSeparator, origin(Example.class), origin(RedCache.class), origin(Cache.class));
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    Path output = folder.resolve("output");

    Process example =
        new ProcessBuilder(java.toString(), "-cp", classPath, Example.class.getName())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      assertThat(example.waitFor(60, SECONDS)).isTrue();
    } finally {
      example.destroyForcibly();
    }

    assertThat(output).content().contains("The page at /home");
    assertThat(example.exitValue()).isZero();
  }

  private static String origin(Class<?> type) throws URISyntaxException {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI()).toString();
  }
}
