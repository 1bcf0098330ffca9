package io.redcache.compatibility;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.RedCache;
import io.redcache.RedCacheConfiguration;
import io.redcache.RedCacheStatistics;
import io.redcache.RefreshMode;
import io.redcache.internal.settings.Key;
import io.redcache.internal.settings.KnownKeys;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * What programs written against release 1.0.0 rely on. The files were made from that release's
 * jars, and are never edited. This module is the one that sees all of its artifacts.
 */
class FirstReleaseTest {
  private static final Path FILES = Path.of("src/test/resources/release-1.0.0");

  /** Their Javadoc says that they may grow. */
  private static final Set<String> NOT_FOR_IMPLEMENTING =
      Set.of(RedCache.class.getName(), RedCacheStatistics.class.getName());

  @Test
  void everyPublicSignatureRemainsAndNoInterfaceAsksForMore() throws Exception {
    List<String> then = Files.readAllLines(FILES.resolve("signatures.txt"));
    List<String> now = new ArrayList<>();
    for (String name : then.stream().map(FirstReleaseTest::subject).distinct().toList()) {
      now.addAll(Signatures.of(Class.forName(name)));
    }

    assertThat(then).hasSizeGreaterThan(100).isSubsetOf(now);
    assertThat(now)
        .filteredOn(
            line -> line.contains(" requires ") && !NOT_FOR_IMPLEMENTING.contains(subject(line)))
        .isSubsetOf(then);
  }

  @Test
  void everySettingsKeyIsStillDeclared() throws IOException {
    KnownKeys known = KnownKeys.on(getClass().getClassLoader());
    List<String> declared =
        Stream.concat(
                known.managerKeys().stream().map(Key::name),
                known.cacheKeyNames().stream().map(word -> "redcache.defaults." + word))
            .toList();

    assertThat(Files.readAllLines(FILES.resolve("keys.txt"))).hasSize(30).isSubsetOf(declared);
  }

  @Test
  void aSerializedConfigurationReadsBack() throws Exception {
    byte[] bytes =
        Base64.getMimeDecoder().decode(Files.readString(FILES.resolve("configuration.base64")));

    assertThat(new ObjectInputStream(new ByteArrayInputStream(bytes)).readObject())
        .isEqualTo(
            new RedCacheConfiguration<String, Long>()
                .setTypes(String.class, Long.class)
                .setRefreshMode(RefreshMode.BUSY_LOCK)
                .setTimeToLive(ofSeconds(1))
                .setDropThreshold(0.5)
                .setMaxStale(ofSeconds(2))
                .setLeaseTimeout(ofSeconds(3))
                .setMaximumSize(4)
                .setStaleOnError(ofSeconds(5))
                .setBackgroundRefresh(true)
                .setSoftTimeout(ofSeconds(6))
                .setHardTimeout(ofSeconds(7))
                .setColdKeyWait(ofSeconds(8))
                .setLifetimeJitter(0.1)
                .setMaxConcurrentRefreshes(9)
                .setNegativeTimeToLive(ofSeconds(10))
                .setStatisticsEnabled(true)
                .setStoreByValue(false));
  }

  private static String subject(String line) {
    return line.substring(0, line.indexOf(' '));
  }
}
