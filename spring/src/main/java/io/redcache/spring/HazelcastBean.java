package io.redcache.spring;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.io.Resource;
import org.springframework.util.ClassUtils;
import org.springframework.util.ResourceUtils;

/** Finds the application's Hazelcast instance. Use it only where Hazelcast is on the class path. */
final class HazelcastBean {
  /** Where Boot looks for a file that no property names, in its order. */
  private static final List<String> USUAL_FILES =
      Stream.of("hazelcast-client", "hazelcast")
          .flatMap(name -> Stream.of(name + ".xml", name + ".yaml", name + ".yml"))
          .flatMap(file -> Stream.of("file:./" + file, "classpath:/" + file))
          .toList();

  private HazelcastBean() {}

  static Optional<Object> of(ApplicationContext context) {
    return Optional.ofNullable(context.getBeanProvider(type(context)).getIfAvailable());
  }

  /** Returns the instance if Boot starts it from this file, which must then not start a second. */
  static Optional<Object> startedByBootFrom(String file, ConfigurableApplicationContext context) {
    boolean same =
        isStartedFromAFile(context)
            && bootsFile(context)
                .filter(boots -> isSame(boots, resource(file, context)))
                .isPresent();
    return same ? of(context) : Optional.empty();
  }

  /** Boot names each of its configurations that read a file so, for a member and for a client. */
  private static boolean isStartedFromAFile(ConfigurableApplicationContext context) {
    return Stream.of(context.getBeanDefinitionNames())
        .anyMatch(
            name ->
                name.matches(
                    "org\\.springframework\\.boot\\..*Hazelcast(Server|Client)ConfigFileConfiguration"));
  }

  private static Optional<Resource> bootsFile(ApplicationContext context) {
    Stream<Resource> named =
        Stream.ofNullable(context.getEnvironment().getProperty("spring.hazelcast.config"))
            .map(context::getResource);
    Stream<Resource> found =
        Stream.concat(
                Stream.of("hazelcast.client.config", "hazelcast.config")
                    .map(System::getProperty)
                    .filter(Objects::nonNull),
                USUAL_FILES.stream())
            .map(file -> resource(file, context));
    return Stream.concat(named, found).filter(Resource::exists).findFirst();
  }

  private static Resource resource(String file, ApplicationContext context) {
    return context.getResource(ResourceUtils.isUrl(file) ? file : "file:" + file);
  }

  private static boolean isSame(Resource first, Resource second) {
    try {
      return (first.isFile() && second.isFile())
          ? Files.isSameFile(first.getFile().toPath(), second.getFile().toPath())
          : first.getURI().equals(second.getURI());
    } catch (IOException e) {
      return false; // The provider reports a file that is missing.
    }
  }

  private static Class<?> type(ApplicationContext context) {
    return ClassUtils.resolveClassName(
        "com.hazelcast.core.HazelcastInstance", context.getClassLoader());
  }
}
