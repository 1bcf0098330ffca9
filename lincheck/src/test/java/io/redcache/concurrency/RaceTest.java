package io.redcache.concurrency;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jetbrains.lincheck.datastructures.ManagedStrategyGuaranteeKt.forClasses;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jetbrains.kotlinx.lincheck.Actor;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionScenario;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Validate;
import org.jetbrains.lincheck.datastructures.verifier.EpsilonVerifier;
import org.junit.jupiter.api.Test;

/**
 * Explores the interleavings of each {@link Race}. They share one test because Lincheck instruments
 * the classes anew for each, which takes longer than the races.
 */
public class RaceTest {
  /** A walk through the table would use up the budget. {@link LinearizabilityTest} looks inside. */
  private static final String SEGMENT = "io.redcache.internal.local.Table$Segment";

  private static final String STREAM_ITERATOR = "java.util.Spliterators$1Adapter";

  private static final Stage SAMPLE = new Stage(Stage.Start.FULL);

  /** Lincheck instruments the classes that it can reach from here when it starts. */
  private Stage stage = SAMPLE;

  private Race race;
  private final String[] results = new String[3];

  @Test
  void everyClaimHoldsExceptTheFalseOne() throws NoSuchMethodException {
    Method arrange = getClass().getMethod("arrange", Race.class);
    Method call = getClass().getMethod("call", int.class);
    var options =
        new ModelCheckingOptions()
            .iterations(0)
            .addGuarantee(forClasses(getClass().getName()).methods("build").ignore())
            .addGuarantee(forClasses(SEGMENT).allMethods().treatAsAtomic())
            .addGuarantee(forClasses(STREAM_ITERATOR).allMethods().ignore())
            .invocationsPerIteration(30 * Threadless.EFFORT)
            .invocationTimeout$lincheck(Threadless.PATIENCE_MILLIS)
            .minimizeFailedScenario(false)
            .verifier(EpsilonVerifier.class);
    for (Race each : Race.values()) {
      options.addCustomScenario(
          new ExecutionScenario(
              List.of(new Actor(arrange, List.of(each))),
              IntStream.range(0, each.calls.size())
                  .mapToObj(thread -> List.of(new Actor(call, List.of(thread))))
                  .toList(),
              List.of(),
              new Actor(getClass().getMethod("verify"), List.of())));
    }

    // Lincheck stops at the first failure. If it found none, it would not be exploring at all.
    assertThatThrownBy(() -> options.check(getClass()))
        .hasMessageContaining(Race.PUT_ALL_IS_ATOMIC + " gave [done, 1]");
  }

  public void arrange(Race chosen) {
    race = chosen;
    stage = build(chosen);
  }

  /** Hidden from Lincheck, which takes a long loop for a spin and then tries nothing else. */
  private Stage build(Race chosen) {
    return new Stage(chosen.start);
  }

  public void call(int thread) {
    results[thread] = race.calls.get(thread).apply(stage);
  }

  /** A call that threw has no result. AssertJ would be instrumented too, and is slow then. */
  @Validate
  public void verify() {
    List<String> found = Arrays.asList(results).subList(0, race.calls.size());
    if (found.contains(null) || !race.outcome.test(stage, found)) {
      throw new AssertionError(race + " gave " + found + " after " + stage.loads() + " loads");
    }
  }
}
