package io.redcache.lab;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.core.domain.JavaModifier.PROTECTED;
import static com.tngtech.archunit.core.domain.JavaModifier.PUBLIC;
import static com.tngtech.archunit.core.importer.ImportOption.Predefined.DO_NOT_INCLUDE_TESTS;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaType;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Lease;
import io.redcache.internal.store.Store;
import io.redcache.internal.time.Nanos;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.cache.spi.CachingProvider;
import org.junit.jupiter.api.Test;

/** The shape of the code. It is checked here because only the lab sees every module. */
class ArchitectureTest {
  private static final String INTERNAL = "io.redcache..internal..";

  /** The rows of the table in architecture.md, from the top. */
  private static final List<String> ROWS =
      List.of(
          "jcache",
          "read|management",
          "load",
          "pipeline",
          "refresh|event",
          "expiry",
          "context|local",
          "tags",
          "store",
          "settings|statistics|time");

  private static final JavaClasses ALL =
      new ClassFileImporter().withImportOption(DO_NOT_INCLUDE_TESTS).importPackages("io.redcache");

  private static final JavaClasses SHIPPED = ALL.that(resideOutsideOfPackage("io.redcache.lab.."));

  /** A provider assembles the internals, which use the API beside it. Nothing else points back. */
  @Test
  void packagesFormNoCycle() {
    slices()
        .matching("io.(**)")
        .should()
        .beFreeOfCycles()
        .ignoreDependency(
            JavaClass.Predicates.implement(CachingProvider.class), resideInAPackage(INTERNAL))
        .check(ALL);
  }

  @Test
  void eachPackageOfTheProviderUsesOnlyTheRowsBelowIt() {
    assertThat(ALL.getPackage("io.redcache.internal").getSubpackages())
        .allMatch(found -> found.getRelativeName().matches(String.join("|", ROWS)), "has a row");

    for (int row = 0; row < ROWS.size(); row++) {
      String notBelow =
          "io.redcache.internal.(%s)".formatted(String.join("|", ROWS.subList(0, row + 1)));
      for (String name : ROWS.get(row).split("\\|", -1)) {
        String own = "io.redcache.internal." + name;
        noClasses()
            .that(resideInAPackage(own))
            .should()
            .dependOnClassesThat(resideInAPackage(notBelow).and(resideOutsideOfPackage(own)))
            .check(SHIPPED);
      }
    }
  }

  @Test
  void theLabUsesOnlyThePublicApi() {
    noClasses()
        .that(resideInAPackage("io.redcache.lab.."))
        .should()
        .dependOnClassesThat(resideInAPackage(INTERNAL))
        .check(ALL);
  }

  @Test
  void thePublicApiIsTheseTypes() {
    assertThat(api().map(type -> type.getName().substring("io.redcache.".length())))
        .containsExactlyInAnyOrder(
            "CacheInspection",
            "CacheInspection$Setting",
            "KeyInspection",
            "KeyInspection$Lease",
            "KeyInspection$Phase",
            "OutageMode",
            "Protection",
            "Weigher",
            "remote.Codec",
            "spring.annotation.CacheEntry",
            "spring.annotation.CacheEvictTagged",
            "EntryPolicy",
            "EntrySettings",
            "RandomSource",
            "RedCache",
            "RedCacheConfiguration",
            "RedCacheStatistics",
            "RedCachingProvider",
            "RefreshMode",
            "TimeSource",
            "hazelcast.Codec",
            "hazelcast.DistributedRedCachingProvider",
            "redis.RedisRedCachingProvider",
            "spring.RedCacheAutoConfiguration");
  }

  @Test
  void thePublicApiNamesNoInternalType() {
    assertThat(api()).allSatisfy(type -> assertThat(internalsShownBy(type)).isEmpty());
  }

  @Test
  void anInternalTypeIsFoundWhereverASignatureHoldsIt() {
    assertThat(internalsShownBy(new ClassFileImporter().importClass(Leaky.class)))
        .containsExactlyInAnyOrder("Entry", "Lease", "Holder", "Store", "Nanos");
  }

  /** Shows an internal type in each part of a signature. */
  public abstract static class Leaky implements Supplier<Entry> {
    public Lease[] field;

    protected abstract List<? extends Lease.Holder> result();

    public abstract <T extends Nanos> void parameters(Store<?, ?> store, List<T> bounded);
  }

  private static Stream<JavaClass> api() {
    return SHIPPED.that(resideOutsideOfPackage(INTERNAL)).stream()
        .filter(ArchitectureTest::isVisible);
  }

  private static List<String> internalsShownBy(JavaClass type) {
    List<JavaType> shown = new ArrayList<>(type.getInterfaces());
    type.getSuperclass().ifPresent(shown::add);
    shown.addAll(type.getTypeParameters());
    return Stream.concat(
            shown.stream().flatMap(parent -> parent.getAllInvolvedRawTypes().stream()),
            type.getAllMembers().stream()
                .filter(ArchitectureTest::isVisible)
                .flatMap(ArchitectureTest::signature))
        .filter(resideInAPackage(INTERNAL))
        .map(JavaClass::getSimpleName)
        .distinct()
        .toList();
  }

  private static Stream<JavaClass> signature(JavaMember member) {
    return Stream.concat(
        member.getAllInvolvedRawTypes().stream(),
        member instanceof JavaCodeUnit code ? code.getExceptionTypes().stream() : Stream.empty());
  }

  private static boolean isVisible(HasModifiers element) {
    return element.getModifiers().contains(PUBLIC) || element.getModifiers().contains(PROTECTED);
  }
}
