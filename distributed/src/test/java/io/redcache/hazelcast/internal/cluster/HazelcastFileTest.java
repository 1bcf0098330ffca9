package io.redcache.hazelcast.internal.cluster;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.cache.CacheException;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** These files are only read. Starting one would use Hazelcast's open defaults. */
class HazelcastFileTest {
  private static final String LONG_COMMENT = "a licence ".repeat(1_000);

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          yaml | true  | hazelcast-client:~  cluster-name: shop
          yaml | true  | {"hazelcast-client": {"cluster-name": "shop"}}
          yaml | true  | ---~# hazelcast: %s~hazelcast-client:~  cluster-name: shop
          yaml | false | hazelcast:~  properties:~    hazelcast-client: none
          xml  | true  | <!-- <hazelcast> %s --><hazelcast-client xmlns="http://www.hazelcast.com/schema/client-config"/>
          xml  | false | <!-- <hazelcast-client> %s --><hazelcast xmlns="http://www.hazelcast.com/schema/config"/>
          """)
  void theRootDecidesBetweenMemberAndClientHoweverTheFileWasSaved(
      String type, boolean client, String text) throws IOException {
    String whole = text.replace("%s", LONG_COMMENT);

    assertThat(read(type, whole, UTF_8).isOurClient()).isEqualTo(client);
    assertThat(read(type, "\uFEFF" + whole, UTF_8).isOurClient()).isEqualTo(client);
    assertThat(read(type, whole, UTF_16).isOurClient()).isEqualTo(client);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          yaml | hazelcast-client-failover:~  try-count: 1~  clients: [a.yaml] | hazelcast or hazelcast-client
          yaml | cluster-name: shop                                          | hazelcast-client
          yaml | hazelcast-client:~\tcluster-name: shop                      | line 2
          yaml | hazelcast-client:~  cluster-nmae: shop                      | cluster-nmae
          xml  | <beans/>                                                    | beans
          xml  | <hazelcast-client                                           | XML
          """)
  void anyOtherFileIsRefusedWithTheReason(String type, String text, String reason) {
    assertThatThrownBy(() -> read(type, text, UTF_8))
        .isInstanceOf(CacheException.class)
        .hasMessageContainingAll("saved." + type, reason);
  }

  private HazelcastFile read(String type, String text, Charset charset) throws IOException {
    Path file = folder.resolve("saved." + type);
    Files.writeString(file, text.replace("~", "\r\n"), charset);
    return new HazelcastFile(file.toUri(), getClass().getClassLoader());
  }
}
