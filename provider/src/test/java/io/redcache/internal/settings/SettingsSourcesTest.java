package io.redcache.internal.settings;

import static io.redcache.internal.settings.SettingsTest.bare;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.redcache.RefreshMode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import javax.cache.CacheException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where settings are read from. */
@Isolated("sets a system property")
class SettingsSourcesTest {
  private static final String ONE_LINE = "redcache.caches.größen.ttl=30s";

  @TempDir Path folder;
  private URLClassLoader classPath;
  private final Properties properties = new Properties();

  @BeforeEach
  void putTheFolderOnAClassPath() throws IOException {
    classPath = new URLClassLoader(new URL[] {folder.toUri().toURL()}, null);
  }

  @AfterEach
  void cleanUp() throws IOException {
    System.clearProperty("redcache.caches.d.ttl");
    classPath.close();
  }

  @Test
  void eachSourceOverridesThoseBeforeIt() throws IOException {
    write("redcache.properties", lifetimes("abcd", "1s"));
    URI file = write("shop.properties", lifetimes("bcd", "2s"));
    properties.setProperty("redcache.caches.c.ttl", "3s");
    properties.setProperty("redcache.caches.d.ttl", "3s");
    System.setProperty("redcache.caches.d.ttl", "4s");

    Settings settings = load(file);

    assertThat(settings.declaredCaches())
        .map(name -> settings.applyTo(name, bare()).getTimeToLive().orElseThrow())
        .containsExactly(ofSeconds(1), ofSeconds(2), ofSeconds(3), ofSeconds(4));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ONE_LINE,
        "\uFEFF" + ONE_LINE + "\r\n",
        "\uFEFF# Sizes\r\n\r\n" + ONE_LINE + "  \t\r\n\r\n",
        "  redcache.caches.größen.ttl = 30 S\r",
        "redcache.caches.gr\\u00f6\\u00dfen.ttl: PT30S",
        "server.port=8080\n" + ONE_LINE,
        "redcache.namespace=a\n\u00A0\u00A0" + ONE_LINE,
        "redcache.namespace=a\n\u200B" + ONE_LINE,
        "\u3000redcache.caches.größen.ttl\u00A0=\u00A030\u202Fs"
      })
  void aFileIsReadAsPeopleSaveIt(String text) throws IOException {
    assertHoldsTheOneLine(load(write("my shop.properties", text)));
  }

  @Test
  void classpathJarAndRelativeUrisAreOpened() throws IOException {
    Path file = Path.of(write("shop.properties", ONE_LINE));
    Path jar = folder.resolve("shop.jar");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(jar))) {
      zip.putNextEntry(new ZipEntry("shop.properties"));
      zip.write(ONE_LINE.getBytes(UTF_8));
    }
    String relative = Path.of("").toAbsolutePath().relativize(file).toString().replace('\\', '/');

    assertHoldsTheOneLine(load(URI.create("classpath:shop.properties")));
    assertHoldsTheOneLine(load(URI.create("classpath:/shop.properties")));
    assertHoldsTheOneLine(load(URI.create("jar:" + jar.toUri() + "!/shop.properties")));
    assertHoldsTheOneLine(load(URI.create("file:" + relative)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"shop.properties", "urn:shop", "http://127.0.0.1:1/shop.properties"})
  void anyOtherUriIsJustAName(String name) throws IOException {
    write("shop.properties", ONE_LINE);

    assertThat(load(URI.create(name)).declaredCaches()).isEmpty();
  }

  @Test
  void anArchiveBehindANetworkUrlIsRefusedUnopened() throws IOException {
    try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String host = "//127.0.0.1:" + server.getLocalPort();
      assertFails(URI.create("jar:http:" + host + "/a.jar!/a"), "on this machine");
      assertFails(URI.create("jar:file:" + host + "/a.jar!/a"), "on this machine");
    }
  }

  @Test
  void aHazelcastFileIsLeftForHazelcast() throws IOException {
    assertThat(load(write("cluster.YAML", "hazelcast:\n  cluster-name: a")).declaredCaches())
        .isEmpty();
  }

  @Test
  void aFileThatCannotBeUsedFailsWithItsName() throws IOException {
    assertFails(folder.resolve("missing.properties").toUri(), "cannot read");
    assertFails(URI.create("classpath:missing.properties"), "not on the class path");
    assertFails(folder.toUri(), "cannot read");
    assertFails(write("caffeine.conf", "caffeine.jcache {\n}"), "no key begins with redcache.");
    assertFails(write("escape.properties", "redcache.caches.\\users.ttl=1s"), "hex digits");
    assertFails(Files.write(folder.resolve("wide"), ONE_LINE.getBytes(UTF_16)).toUri(), "UTF-8");
    assertFails(Files.write(folder.resolve("old"), ONE_LINE.getBytes(ISO_8859_1)).toUri(), "UTF-8");
  }

  @Test
  void aFileMayHoldOneMegabyteAndNoMore() throws IOException {
    String full = ONE_LINE + "\n".repeat(SettingsFile.MAX_BYTES - ONE_LINE.getBytes(UTF_8).length);

    assertHoldsTheOneLine(load(write("full.properties", full)));
    assertFails(write("over.properties", full + "\n"), "at most 1 MB");
  }

  @Test
  void managerPropertiesMayHoldObjectsAndDefaults() {
    Properties parent = new Properties();
    parent.setProperty("redcache.defaults.max-size", "7");
    Properties child = new Properties(parent);
    child.put("redcache.defaults.ttl", ofSeconds(30));
    child.put("redcache.defaults.mode", RefreshMode.BUSY_LOCK);

    assertThat(Settings.load(URI.create("shop"), classPath, child).applyTo("a", bare()))
        .isEqualTo(
            bare()
                .setMaximumSize(7)
                .setTimeToLive(ofSeconds(30))
                .setRefreshMode(RefreshMode.BUSY_LOCK));
  }

  @Test
  void theStoreSeesTheManagersPropertiesAndEverySourcesKeys() throws IOException {
    Object instance = new Object();
    properties.put("hazelcast.instance.itself", instance);
    properties.setProperty("redcache.namespace", "strong");
    URI file = write("shop.properties", "redcache.namespace=weak\nredcache.cluster.name=shop");

    assertThat(load(file).storeProperties())
        .containsEntry("hazelcast.instance.itself", instance)
        .containsEntry("redcache.namespace", "strong")
        .containsEntry("redcache.cluster.name", "shop");
    assertThat(properties).hasSize(2);
  }

  private static void assertHoldsTheOneLine(Settings settings) {
    assertThat(settings.applyTo("größen", bare()).getTimeToLive()).contains(ofSeconds(30));
  }

  private void assertFails(URI uri, String cause) {
    assertThatExceptionOfType(CacheException.class)
        .isThrownBy(() -> load(uri))
        .withMessageContainingAll(uri.toString(), cause);
  }

  private Settings load(URI uri) {
    return Settings.load(uri, classPath, properties);
  }

  private URI write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text).toUri();
  }

  private static String lifetimes(String cacheNames, String ttl) {
    return cacheNames.replaceAll("[a-z]", "redcache.caches.$0.ttl=" + ttl + "\n");
  }
}
