package io.redcache.hazelcast.example;

import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.hazelcast.testing.Jvm;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class ManualTest {
  private static final Path PAGE = Path.of("../src-docs/clustering.md");

  @Test
  void theExampleIsTheOneThatRuns() throws Exception {
    String source =
        Files.readString(
            Path.of("src/test/java/io/redcache/hazelcast/example/ClusterExample.java"));
    assertThat(Files.readString(PAGE)).contains(source.substring(source.indexOf("import ")));

    try (Jvm example = Jvm.run(ClusterExample.class, List.of("-Dredcache.cluster.timeout=90s"))) {
      assertThat(example.await("2 nodes, ")).isEqualTo("1 load");
      assertThat(example.exitsByItself()).isTrue();
    }
  }
}
