package io.redcache.concurrency;

import io.redcache.RedCacheConfiguration;
import javax.cache.Cache;
import org.jetbrains.lincheck.datastructures.IntGen;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;
import org.junit.jupiter.api.Test;

/** However the operations on single keys interleave, their results fit some order of them. */
@Param(name = "key", gen = IntGen.class, conf = "1:2")
@Param(name = "value", gen = IntGen.class, conf = "1:3")
public class LinearizabilityTest {
  private final Cache<Integer, Integer> cache =
      Threadless.cache("linearized", () -> 0, new RedCacheConfiguration<>());

  @Test
  void operationsOnOneKeyAreAtomic() {
    new ModelCheckingOptions()
        .iterations(5 * Threadless.EFFORT)
        .invocationsPerIteration(100)
        .invocationTimeout$lincheck(Threadless.PATIENCE_MILLIS)
        .actorsBefore(1)
        .actorsPerThread(3)
        .actorsAfter(2)
        .check(getClass());
  }

  @Operation(params = "key")
  public Integer get(int key) {
    return cache.get(key);
  }

  @Operation(params = {"key", "value"})
  public void put(int key, int value) {
    cache.put(key, value);
  }

  @Operation(params = {"key", "value"})
  public Integer getAndPut(int key, int value) {
    return cache.getAndPut(key, value);
  }

  @Operation(params = {"key", "value"})
  public boolean putIfAbsent(int key, int value) {
    return cache.putIfAbsent(key, value);
  }

  @Operation(params = {"key", "value", "value"})
  public boolean replace(int key, int expected, int value) {
    return cache.replace(key, expected, value);
  }

  @Operation(params = {"key", "value"})
  public boolean remove(int key, int expected) {
    return cache.remove(key, expected);
  }

  @Operation(params = "key")
  public Integer getAndRemove(int key) {
    return cache.getAndRemove(key);
  }

  @Operation(params = "key")
  public Integer increment(int key) {
    return cache.invoke(
        key,
        (entry, none) -> {
          entry.setValue(entry.exists() ? entry.getValue() + 1 : 1);
          return entry.getValue();
        });
  }
}
