package io.redcache.contract.model;

import io.redcache.testing.Operation;
import io.redcache.testing.Read;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.RandomDistribution;
import net.jqwik.api.Tuple;

/** One thing that happens in a random history. There are two callers, each a thread. */
public sealed interface Step {
  List<String> KEYS = List.of("a", "b");

  /** A plain read, by {@code get} or {@code getAll}. */
  record Get(int caller, String key, boolean bulk, double draw) implements Step {}

  /** A loading read, whose loader would give a value, null or a failure. */
  record Load(int caller, String key, Read how, Outcome outcome, double draw) implements Step {}

  record Apply(int caller, String key, Operation operation) implements Step {}

  /** A put of the value that conditional operations expect. */
  record PutOld(int caller, String key) implements Step {}

  record Wait(int seconds, boolean cleanUp) implements Step {}

  /** What a loader does. */
  enum Outcome {
    VALUE,
    NOTHING,
    FAILURE
  }

  /** Histories in which entries often reach their windows, and seldom sit on an exact draw. */
  static Arbitrary<List<Step>> histories() {
    var callers = Arbitraries.of(0, 1);
    var keys = Arbitraries.of("a", "a", "a", "b");
    var draws = Arbitraries.of(0.0, 0.0, 0.31, 0.73, 0.999);
    var flags = Arbitraries.of(false, true);
    var loaders = Arbitraries.of(Read.LOADER, Read.BULK_LOADER, Read.ASYNC_LOADER);
    var outcomes = Arbitraries.of(Outcome.class);
    var waits = Arbitraries.of(1, 1, 2, 4, 7, 10, 15, 25, 40, 75, 80, 90, 100);
    return Arbitraries.<Step>frequencyOf(
            Tuple.of(8, Combinators.combine(callers, keys, flags, draws).as(Get::new)),
            Tuple.of(4, Combinators.combine(callers, keys, loaders, outcomes, draws).as(Load::new)),
            Tuple.of(
                3,
                Combinators.combine(callers, keys, Arbitraries.of(Operation.class)).as(Apply::new)),
            Tuple.of(2, Combinators.combine(callers, keys).as(PutOld::new)),
            Tuple.of(6, Combinators.combine(waits, flags).as(Wait::new)))
        .list()
        .ofMaxSize(80)
        .withSizeDistribution(RandomDistribution.uniform());
  }
}
