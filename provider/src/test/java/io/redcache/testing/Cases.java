package io.redcache.testing;

import static io.redcache.RefreshMode.ADAPTIVE;
import static io.redcache.RefreshMode.BUSY_LOCK;
import static io.redcache.RefreshMode.CLASSIC_RED;
import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Values.OLD;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.redcache.RefreshMode;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;

/** The matrices that {@link CacheFixture}'s subclasses name in {@code @MethodSource}. */
public abstract class Cases {
  protected static List<RefreshMode> modes() {
    return List.of(RefreshMode.values());
  }

  /** The modes in which one caller is elected while the others get a value. */
  protected static List<RefreshMode> electingModes() {
    return List.of(RED, BUSY_LOCK, ADAPTIVE);
  }

  /** The modes that miss before expiry. */
  protected static List<RefreshMode> earlyModes() {
    return List.of(RED, ADAPTIVE, CLASSIC_RED);
  }

  /** Mutation testing runs each case hundreds of times, so it asks for one read of either kind. */
  protected static List<Read> reads() {
    return Boolean.getBoolean("contract.narrow")
        ? List.of(Read.GET_THEN_PUT, Read.LOADER)
        : List.of(Read.values());
  }

  protected static List<Read> loadingReads() {
    return reads().stream().filter(Read::isLoading).toList();
  }

  protected static List<Operation> operations(Predicate<Operation> wanted) {
    return Stream.of(Operation.values()).filter(wanted).toList();
  }

  protected static List<Operation> updates() {
    return operations(operation -> operation.writesGiven(OLD));
  }

  protected static List<Operation> creations() {
    return operations(operation -> operation.writesGiven(null));
  }

  protected static List<Operation> removals() {
    return operations(operation -> operation.removesGiven(OLD));
  }

  protected static List<Operation> changes() {
    return operations(operation -> operation.changesGiven(OLD));
  }

  protected static Stream<Arguments> electingModesAndReads() {
    return cross(electingModes(), reads());
  }

  protected static Stream<Arguments> electingModesAndLoadingReads() {
    return cross(electingModes(), loadingReads());
  }

  protected static Stream<Arguments> modesAndLoadingReads() {
    return cross(modes(), loadingReads());
  }

  protected static Stream<Arguments> cross(List<?> first, List<?> second) {
    return first.stream().flatMap(a -> second.stream().map(b -> arguments(a, b)));
  }
}
