package io.redcache.spring;

import static io.redcache.spring.Applications.configuration;
import static io.redcache.spring.Applications.start;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;

import io.redcache.RefreshMode;
import io.redcache.internal.settings.Settings;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.loader.net.protocol.Handlers;
import org.springframework.cache.CacheManager;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** The provider's keys, as Spring applications write them. */
class EnvironmentSettingsTest {
  private static final String SHOP = "--spring.config.name=shop";

  @TempDir Path folder;

  @Test
  void theKeysWorkInYaml() {
    try (var context = start(SHOP, "--settings.ttl=2m")) {
      assertThat(context.getBean(CacheManager.class).getCacheNames())
          .containsExactlyInAnyOrder(
              "products",
              "tokens",
              "com.acme.Order$Line",
              "com.acme.Customer",
              "größen",
              "site-settings");
      assertThat(configuration(context, "products").getTimeToLive()).contains(ofSeconds(30));
      assertThat(configuration(context, "products").getRefreshMode())
          .isEqualTo(RefreshMode.BUSY_LOCK);
      assertThat(configuration(context, "tokens").getRefreshMode()).isEqualTo(RefreshMode.OFF);
      assertThat(configuration(context, "com.acme.Order$Line").getMaximumSize()).hasValue(10_000);
      assertThat(configuration(context, "com.acme.Customer").getMaxStale()).contains(ofMinutes(5));
      assertThat(configuration(context, "größen").getDropThreshold()).isEqualTo(0.0001);
      assertThat(configuration(context, "site-settings").getTimeToLive()).contains(ofMinutes(2));
      assertThat(configuration(context, "undeclared").getTimeToLive()).contains(ofMinutes(10));
    }
  }

  @Test
  void variablesOverrideTheFileAndArgumentsOverrideThem() {
    Map<String, Object> variables =
        Map.of(
            "REDCACHE_DEFAULTS_MAXSIZE", "7",
            "REDCACHE_CACHES_SITE_SETTINGS_TTL", "5s",
            "REDCACHE_CACHES_PRODUCTS_MAX_STALE", "6s",
            "REDCACHE_CACHES_PRODUCTS_NEGATIVE_TTL", "8s",
            "REDCACHE_CACHES_PRODUCTS_MODE", "off",
            "REDCACHE_PORT", "another program's");

    try (var context = startWith(variables, SHOP, "--redcache.caches.products.mode=adaptive")) {
      var products = configuration(context, "products");
      assertThat(products.getMaximumSize()).hasValue(7);
      assertThat(products.getMaxStale()).contains(ofSeconds(6));
      assertThat(products.getNegativeTimeToLive()).contains(ofSeconds(8));
      assertThat(products.getRefreshMode()).isEqualTo(RefreshMode.ADAPTIVE);
      assertThat(configuration(context, "site-settings").getTimeToLive()).contains(ofSeconds(5));
    }
  }

  @Test
  void aListOfAddressesIsTakenWholeFromTheStrongestSource() {
    StandardEnvironment environment = new StandardEnvironment();
    var strong =
        new TreeMap<String, Object>(
            Map.of("redcache.cluster.addresses[0]", "a:1", "redcache.cluster.addresses[1]", "b:2"));
    environment.getPropertySources().addLast(new MapPropertySource("strong", strong));
    environment
        .getPropertySources()
        .addLast(new MapPropertySource("weak", Map.of("redcache.cluster.addresses[2]", "c:3")));

    assertThat(winners(environment)).containsEntry("redcache.cluster.addresses", "a:1,b:2");
  }

  @Test
  void aListMayBeGivenAsNumberedVariables() {
    var variables =
        new TreeMap<String, Object>(
            Map.of("REDCACHE_CLUSTER_ADDRESSES_0", "a:1", "REDCACHE_CLUSTER_ADDRESSES_1_", "b:2"));

    assertThat(winners(environmentWith(variables)))
        .containsEntry("redcache.cluster.addresses", "a:1,b:2");
  }

  @Test
  void aDefaultGivesWayToAStrongerPropertySource() throws IOException {
    String file = yaml("redcache:\n  defaults.max-stale: 5m\n  caches.b.mode: red");

    try (var context = startWith(Map.of("REDCACHE_DEFAULTS_MODE", "off"), file)) {
      assertThat(configuration(context, "a").getRefreshMode()).isEqualTo(RefreshMode.OFF);
      assertThat(configuration(context, "a").getMaxStale()).isEmpty();
      assertThat(configuration(context, "b").getMaxStale()).contains(ofMinutes(5));
    }
  }

  @Test
  void systemPropertiesHaveSpringsSpellingsAndRank() {
    System.setProperty("redcache.caches.a.maxStale", "${stale:4s}");
    System.setProperty("redcache.caches.a.ttl", "1s");
    try (var context = start("--redcache.caches.a.ttl=2s")) {
      assertThat(configuration(context, "a").getMaxStale()).contains(ofSeconds(4));
      assertThat(configuration(context, "a").getTimeToLive()).contains(ofSeconds(2));
    } finally {
      System.clearProperty("redcache.caches.a.maxStale");
      System.clearProperty("redcache.caches.a.ttl");
    }
  }

  @Test
  void variablesBehindBootsPrefixBeatThoseWithout() {
    Map<String, Object> variables =
        Map.of(
            "MY_SHOP_REDCACHE_CACHES_PRODUCTS_TTL", "5s",
            "OTHER_REDCACHE_DEFAULTS_TTL", "6s",
            "REDCACHE_CACHES_PRODUCTS_TTL", "7s",
            "REDCACHE_DEFAULTS_MAXSIZE", "8");

    try (var context =
        Applications.starterWith()
            .environment(environmentWith(variables))
            .environmentPrefix("my-shop")
            .run(SHOP)) {
      assertThat(configuration(context, "products").getTimeToLive()).contains(ofSeconds(5));
      assertThat(configuration(context, "a").getTimeToLive()).contains(ofMinutes(10));
      assertThat(configuration(context, "a").getMaximumSize()).hasValue(8);
    }
  }

  @Test
  void aSourceThatCannotListItsKeysIsAskedInItsRank() {
    Map<String, String> hidden =
        Map.of(
            "redcache.defaults.ttl", "${short:3s}",
            "redcache.defaults.max-size", "${unset}",
            "redcache.caches.named-nowhere-else.mode", "busy-lock");
    PropertySource<?> vault =
        new PropertySource<>("vault", hidden) {
          @Override
          public Object getProperty(String name) {
            return hidden.get(name);
          }
        };

    StandardEnvironment environment = new StandardEnvironment();
    environment.getPropertySources().addLast(vault);

    try (var context =
        Applications.starterWith()
            .environment(environment)
            .run(SHOP, "--redcache.defaults.max-size=9")) {
      var late = configuration(context, "named-nowhere-else");
      assertThat(late.getTimeToLive()).contains(ofSeconds(3));
      assertThat(late.getMaximumSize()).hasValue(9);
      assertThat(late.getRefreshMode()).isEqualTo(RefreshMode.BUSY_LOCK);
    }
  }

  @Test
  void aVariableThatFitsTwoCachesIsRefused() {
    Map<String, Object> variable = Map.of("REDCACHE_CACHES_MY_CART_TTL", "5s");

    assertThatException()
        .isThrownBy(
            () ->
                startWith(
                    variable,
                    "--redcache.caches.myCart.ttl=1s",
                    "--redcache.caches.my-cart.ttl=1s"))
        .withMessageContainingAll("REDCACHE_CACHES_MY_CART_TTL", "myCart", "my-cart");
  }

  @Test
  void aHeadingWhoseLinesAreCommentedOutIsIgnored() throws IOException {
    String file =
        yaml(
            """
            redcache:
              defaults:
                # ttl: 1m
              caches:
                products:
                  # ttl: 1s
                "[com.acme.Order]":
                  # ttl: 1s
            """);

    try (var context = start(file)) {
      assertThat(context.getBean(CacheManager.class).getCacheNames()).isEmpty();
    }
  }

  @Test
  void aMistakeFailsAtStartUpAndNamesItsFile() throws IOException {
    assertStartFails("redcache.caches.a:\n  tll: 1s", "did you mean redcache.caches.a.ttl?");
    assertStartFails("redcache.defaults:\n  ttl: 30", "with a unit");
    assertStartFails("redcache.caches.a:\n  ttl:", "with a unit");
    assertStartFails("redcache.defaults.ttl: ${unset}", "redcache.defaults.ttl");
  }

  @Test
  void aContradictionFailsAtStartUp() {
    assertThatException()
        .isThrownBy(() -> start("--redcache.caches.a.mode=off", "--redcache.caches.a.max-stale=1m"))
        .withMessageContainingAll("OFF", "maxStale");
    assertThatException()
        .isThrownBy(() -> start("--redcache.defaults.mode=off", "--redcache.defaults.max-stale=1m"))
        .withMessageContainingAll("OFF", "maxStale");
  }

  @Test
  void aSettingsFileOverridesTheStartersOwnDefaults() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("caches.properties"),
            "redcache.defaults.statistics=false\nredcache.defaults.store-by-value=true");

    try (var plain = start();
        var overridden = start("--spring.cache.jcache.config=" + file.toUri())) {
      assertThat(configuration(plain, "a").isStatisticsEnabled()).isTrue();
      assertThat(configuration(plain, "a").isStoreByValue()).isFalse();
      assertThat(configuration(overridden, "a").isStatisticsEnabled()).isFalse();
      assertThat(configuration(overridden, "a").isStoreByValue()).isTrue();
    }
  }

  @Test
  void aKeyThatOnlySpringReadsIsRefusedInASettingsFile() throws IOException {
    Path file =
        Files.writeString(folder.resolve("caches.properties"), "redcache.transaction-aware=true");

    assertThatException()
        .isThrownBy(() -> start("--spring.cache.jcache.config=" + file.toUri()))
        .withMessageContaining("move it to application.yml");
  }

  @Test
  void aSettingsFileIsFoundInsideAFatJar() throws IOException {
    ByteArrayOutputStream inner = new ByteArrayOutputStream();
    zip(inner, "caches.properties", "redcache.defaults.ttl=9s".getBytes(StandardCharsets.UTF_8));
    Path fatJar = folder.resolve("shop.jar");
    zip(Files.newOutputStream(fatJar), "BOOT-INF/lib/inner.jar", inner.toByteArray());
    Handlers.register();
    String uri =
        "jar:nested:" + fatJar.toUri().getRawPath() + "/!BOOT-INF/lib/inner.jar!/caches.properties";

    try (var context = start("--spring.cache.jcache.config=" + uri)) {
      assertThat(configuration(context, "a").getTimeToLive()).contains(ofSeconds(9));
    }
  }

  private void assertStartFails(String yaml, String cause) throws IOException {
    String file = yaml(yaml);
    assertThatException().isThrownBy(() -> start(file)).withMessageContainingAll("own.yml", cause);
  }

  /** Returns the argument that makes this text the application's configuration. */
  private String yaml(String text) throws IOException {
    return "--spring.config.location=" + Files.writeString(folder.resolve("own.yml"), text).toUri();
  }

  private static ConfigurableApplicationContext startWith(
      Map<String, Object> variables, String... arguments) {
    return Applications.starterWith().environment(environmentWith(variables)).run(arguments);
  }

  private static StandardEnvironment environmentWith(Map<String, Object> variables) {
    StandardEnvironment environment = new StandardEnvironment();
    String name = StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME;
    environment
        .getPropertySources()
        .replace(name, new SystemEnvironmentPropertySource(name, variables));
    return environment;
  }

  private static Properties winners(StandardEnvironment environment) {
    Properties properties =
        EnvironmentSettings.read(environment, ClassLoader.getSystemClassLoader());
    return Settings.load(URI.create("shop"), ClassLoader.getSystemClassLoader(), properties)
        .storeProperties();
  }

  /** Writes one entry uncompressed, as Boot stores nested archives. */
  private static void zip(OutputStream out, String name, byte[] content) throws IOException {
    CRC32 checksum = new CRC32();
    checksum.update(content);
    ZipEntry entry = new ZipEntry(name);
    entry.setMethod(ZipEntry.STORED);
    entry.setSize(content.length);
    entry.setCrc(checksum.getValue());
    try (ZipOutputStream zip = new ZipOutputStream(out)) {
      zip.putNextEntry(entry);
      zip.write(content);
    }
  }
}
