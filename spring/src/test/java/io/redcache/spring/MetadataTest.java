package io.redcache.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.internal.settings.CacheKey;
import io.redcache.internal.settings.ClusterKey;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.yaml.snakeyaml.Yaml;

/** IDEs complete exactly the keys that the provider accepts. */
class MetadataTest {
  private static final List<String> SETTINGS =
      Arrays.stream(CacheKey.values()).map(CacheKey::word).toList();

  @Test
  void theMetadataDescribesEveryKey() throws IOException {
    List<String> keys = new ArrayList<>(List.of("redcache.caches"));
    SETTINGS.forEach(setting -> keys.add("redcache.defaults." + setting));
    Arrays.stream(ClusterKey.values()).map(ClusterKey::key).forEach(keys::add);

    assertThat(properties())
        .allSatisfy(property -> assertThat(property).containsKeys("type", "description"))
        .<Object>map(property -> property.get("name"))
        .containsExactlyInAnyOrderElementsOf(keys);
  }

  @Test
  void theTypeOfACacheHasEverySetting() throws IOException {
    assertThat(properties().get(0).get("type")).asString().contains(CacheSettings.class.getName());
    assertThat(Arrays.stream(CacheSettings.class.getRecordComponents()))
        .map(component -> component.getName().replaceAll("[A-Z]", "-$0").toLowerCase(Locale.ROOT))
        .isEqualTo(SETTINGS);
  }

  private static List<Map<String, Object>> properties() throws IOException {
    for (var resource :
        new PathMatchingResourcePatternResolver()
            .getResources("classpath*:META-INF/spring-configuration-metadata.json")) {
      String json = resource.getContentAsString(UTF_8);
      if (json.contains("redcache.")) {
        return new Yaml().<Map<String, List<Map<String, Object>>>>load(json).get("properties");
      }
    }
    throw new AssertionError("The starter has no configuration metadata");
  }
}
