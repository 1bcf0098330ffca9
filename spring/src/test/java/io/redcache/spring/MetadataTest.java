package io.redcache.spring;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.internal.settings.Key;
import io.redcache.internal.settings.KnownKeys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.yaml.snakeyaml.Yaml;

/**
 * IDEs complete exactly the keys that are accepted. After changing a key, run this with {@code
 * -DwriteMetadata=true} to write the file anew.
 */
class MetadataTest {
  private static final Path FILE =
      Path.of("src/main/resources/META-INF/spring-configuration-metadata.json");
  private static final KnownKeys KEYS = KnownKeys.on(MetadataTest.class.getClassLoader());

  @Test
  void theMetadataFollowsFromTheDescriptionsOfTheKeys() throws IOException {
    List<String> properties = new ArrayList<>();
    String caches = "java.util.Map<java.lang.String," + CacheSettings.class.getName() + ">";
    properties.add(
        property(
            "redcache.caches",
            caches,
            "Settings by cache name, which override the defaults.",
            Optional.empty()));
    KEYS.cacheKeys().forEach(key -> properties.add(property("redcache.defaults.", key)));
    KEYS.managerKeys().forEach(key -> properties.add(property("", key)));
    String json =
        """
        {
          "groups": [{"name": "redcache"}],
          "properties": [
        %s
          ]
        }
        """
            .formatted(String.join(",\n", properties));
    if (Boolean.getBoolean("writeMetadata")) {
      Files.writeString(FILE, json);
    }

    assertThat(FILE).content().isEqualToNormalizingNewlines(json);
    assertThat(new Yaml().<Map<String, List<?>>>load(json).get("properties"))
        .hasSameSizeAs(properties);
    assertThat(KEYS.managerKeys()).map(Key::name).containsAll(KEYS.managerKeyNames());
  }

  @Test
  void theTypeOfACacheHasEverySetting() {
    assertThat(Arrays.stream(CacheSettings.class.getRecordComponents()))
        .map(
            part ->
                part.getName().replaceAll("[A-Z]", "-$0").toLowerCase(Locale.ROOT)
                    + " "
                    + part.getGenericType().getTypeName())
        .containsExactlyInAnyOrderElementsOf(
            KEYS.cacheKeys().stream()
                .map(key -> key.name() + " " + key.type().javaType())
                .toList());
  }

  private static String property(String prefix, Key<?> key) {
    return property(
        prefix + key.name(),
        key.type().javaType(),
        key.description().replace("`", ""),
        key.defaultText().filter(text -> !text.equals("none")));
  }

  private static String property(
      String name, String type, String description, Optional<String> defaultText) {
    Map<String, String> fields = new LinkedHashMap<>();
    fields.put("name", name);
    fields.put("type", type);
    fields.put("description", description);
    defaultText.ifPresent(text -> fields.put("defaultValue", text));
    return fields.entrySet().stream()
        .map(
            field ->
                "      \"%s\": \"%s\""
                    .formatted(field.getKey(), field.getValue().replaceAll("[\"\\\\]", "\\\\$0")))
        .collect(joining(",\n", "    {\n", "\n    }"));
  }
}
