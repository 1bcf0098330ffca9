package io.redcache.testing;

import static io.redcache.testing.Values.NEW;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import javax.cache.integration.CacheLoader;
import org.jspecify.annotations.Nullable;

/** The slow thing behind the cache. A load takes its answer first, and may then be held. */
public final class Source implements CacheLoader<String, String> {
  /** What a failing load throws. */
  public static final class Outage extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  private final AtomicInteger loads = new AtomicInteger();
  private final List<Set<String>> bulkCalls = new CopyOnWriteArrayList<>();
  private final AtomicReference<Gate> nextGate = new AtomicReference<>();
  private final List<Gate> gates = new CopyOnWriteArrayList<>();
  private volatile UnaryOperator<String> answer = key -> NEW;

  public void answers(@Nullable String value) {
    answersWith(key -> value);
  }

  public void answersWith(UnaryOperator<String> answer) {
    this.answer = answer;
  }

  public void fails() {
    answersWith(
        key -> {
          throw new Outage();
        });
  }

  public Gate holdNextLoad() {
    Gate gate = new Gate();
    gates.add(gate);
    nextGate.set(gate);
    return gate;
  }

  /** Lets every held load go on. */
  public void release() {
    gates.forEach(Gate::open);
  }

  /** The loads begun, one for each key. */
  public int loads() {
    return loads.get();
  }

  public List<Set<String>> bulkCalls() {
    return bulkCalls;
  }

  @Override
  public @Nullable String load(String key) {
    UnaryOperator<String> current = answer;
    loads.incrementAndGet();
    Gate gate = nextGate.getAndSet(null);
    if (gate != null) {
      gate.pass();
    }
    return current.apply(key);
  }

  @Override
  public Map<String, String> loadAll(Iterable<? extends String> keys) {
    Set<String> asked = new HashSet<>();
    keys.forEach(asked::add);
    bulkCalls.add(asked);
    Map<String, String> found = new HashMap<>();
    asked.forEach(key -> found.compute(key, (k, none) -> load(k)));
    return found;
  }
}
