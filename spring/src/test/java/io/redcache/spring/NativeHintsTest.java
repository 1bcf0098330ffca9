package io.redcache.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.aot.hint.MemberCategory.INVOKE_PUBLIC_CONSTRUCTORS;
import static org.springframework.aot.hint.MemberCategory.INVOKE_PUBLIC_METHODS;
import static org.springframework.aot.hint.predicate.RuntimeHintsPredicates.proxies;
import static org.springframework.aot.hint.predicate.RuntimeHintsPredicates.reflection;
import static org.springframework.aot.hint.predicate.RuntimeHintsPredicates.resource;

import io.redcache.RedCacheStatistics;
import io.redcache.internal.management.ControlMXBean;
import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import javax.cache.management.CacheStatisticsMXBean;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.aot.generate.DefaultGenerationContext;
import org.springframework.aot.generate.GeneratedFiles;
import org.springframework.aot.generate.InMemoryGeneratedFiles;
import org.springframework.aot.hint.FieldHint;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.cache.support.NullValue;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.aot.ApplicationContextAotGenerator;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.javapoet.ClassName;
import org.springframework.util.ClassUtils;

/** What Spring's ahead-of-time processing makes of the starter. No native image is built. */
class NativeHintsTest {
  private static RuntimeHints hints;

  @BeforeAll
  static void processAheadOfTime() throws ReflectiveOperationException {
    // Spring renamed the type of the first argument.
    Class<?> names = DefaultGenerationContext.class.getConstructors()[0].getParameterTypes()[0];
    var generation =
        DefaultGenerationContext.class
            .getConstructor(names, GeneratedFiles.class)
            .newInstance(
                names
                    .getConstructor(ClassName.class)
                    .newInstance(ClassName.get(NativeHintsTest.class)),
                new InMemoryGeneratedFiles());
    try (var context = new AnnotationConfigApplicationContext()) {
      context.register(Applications.StarterAlone.class);
      new ApplicationContextAotGenerator().processAheadOfTime(context, generation);
    }
    hints = generation.getRuntimeHints();
  }

  @Test
  void everyProviderCanBeCreatedByName() {
    assertThat(StoreKind.values())
        .allMatch(
            kind ->
                reflection()
                    .onType(type(kind.provider()))
                    .withMemberCategory(INVOKE_PUBLIC_CONSTRUCTORS)
                    .test(hints));
  }

  @Test
  void whatJmxAndActuatorCallByNameCanBeCalled() {
    assertThat(
            Stream.concat(
                Stream.of(
                    RedCacheStatistics.class, CacheStatisticsMXBean.class, ControlMXBean.class),
                Stream.of(MovedType.values()).map(moved -> moved.find(loader()).orElseThrow())))
        .allMatch(
            type ->
                reflection().onType(type).withMemberCategory(INVOKE_PUBLIC_METHODS).test(hints));
    assertThat(hints)
        .matches(proxies().forInterfaces(MovedType.HEALTH_INDICATOR.find(loader()).orElseThrow()));
    assertThat(hints.reflection().getTypeHint(RedCacheEndpoint.class).methods()).hasSize(4);
  }

  @Test
  void theFieldBehindEachOfANodesHandlesIsKept() {
    Class<?> node = type("io.redcache.internal.local.Node");

    assertThat(hints.reflection().getTypeHint(node).fields().map(FieldHint::getName))
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(node.getDeclaredFields())
                .filter(field -> field.getType() == VarHandle.class)
                .map(field -> field.getName().toLowerCase(Locale.ROOT))
                .toList());
  }

  @Test
  void theJsonCodecFindsSpringsCachedNull() {
    assertThat(hints.reflection().getTypeHint(NullValue.class).fields())
        .map(FieldHint::getName)
        .contains("INSTANCE");
  }

  @Test
  void theSettingsFileAndTheServicesAreIncluded() {
    assertThat(
            List.of(
                "redcache.properties",
                "META-INF/services/javax.cache.spi.CachingProvider",
                "META-INF/services/io.redcache.internal.settings.DeclaredKeys"))
        .allMatch(name -> resource().forResource(name).test(hints));
  }

  @Test
  void everyScriptOfTheRedisStoreIsIncluded() throws IOException {
    Resource[] scripts =
        new PathMatchingResourcePatternResolver().getResources("classpath*:io/redcache/**/*.lua");

    assertThat(scripts).isNotEmpty();
    for (Resource script : scripts) {
      String url = script.getURL().toString();
      assertThat(hints)
          .matches(resource().forResource(url.substring(url.lastIndexOf("io/redcache/"))));
    }
  }

  private static Class<?> type(String name) {
    return ClassUtils.resolveClassName(name, loader());
  }

  private static ClassLoader loader() {
    return NativeHintsTest.class.getClassLoader();
  }
}
