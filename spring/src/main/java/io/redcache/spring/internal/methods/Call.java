package io.redcache.spring.internal.methods;

import io.redcache.EntrySettings;
import io.redcache.internal.jcache.Lookup;
import io.redcache.spring.internal.cache.CacheStep;
import io.redcache.spring.internal.cache.MethodFailure;
import io.redcache.spring.internal.cache.SpringCache;
import io.redcache.spring.internal.cache.Transaction;
import io.redcache.spring.internal.methods.Invocation.Read;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheErrorHandler;
import org.springframework.cache.interceptor.CacheEvictOperation;
import org.springframework.cache.interceptor.CachePutOperation;
import org.springframework.expression.EvaluationException;
import org.springframework.util.function.SingletonSupplier;

/**
 * Decides what a call without {@code sync} does to its caches. It returns steps and runs none, so
 * that blocking and asynchronous methods follow the same rules.
 *
 * <p>The order is Spring's: early evictions, reads until one hits, the method, puts, late
 * evictions. What Spring lacks is a tie between a miss and its end. Here each miss is kept as a
 * {@link Lookup}, and ends once: answered by the result, failed with the method, or released. So
 * nobody waits behind a result that {@code unless} rejects, that a later cache had, or that a
 * transaction holds back.
 *
 * <p>A call may move between threads, but only one at a time has it.
 */
final class Call {

  private final Invocation invocation;
  private final List<MissedRead> misses = new ArrayList<>(1);
  private List<CacheStep> evictAgain = List.of();
  private @Nullable Transaction transaction;
  private boolean hit;
  private @Nullable Object cached;

  Call(Invocation invocation, @Nullable Transaction transaction) {
    this.invocation = invocation;
    this.transaction = transaction;
  }

  /** A reactive transaction shows only when the result is subscribed to. */
  void join(@Nullable Transaction reactive) {
    transaction = reactive == null ? transaction : reactive;
  }

  List<CacheStep> earlyEvictions() {
    List<CacheStep> steps = evictions(true, null);
    if (!steps.isEmpty()) {
      // Until the change is committed, other callers can cache the old row again.
      List<CacheStep> again =
          steps.stream().filter(step -> step.cache().isTransactionAware()).toList();
      if (transaction != null) {
        steps.addAll(deferred(again));
      } else if (invocation.reads().isEmpty()) {
        evictAgain = again; // The method may start a transaction of its own.
      }
    }
    return steps;
  }

  /** Whether a read is due. One of an entry that this call has missed would wait for itself. */
  boolean needs(Read read) {
    Transaction own = transactionOf(read.cache());
    return !hit && !holds(read) && (own == null || !own.hasChanged(read.cache(), read.key()));
  }

  private boolean holds(Read read) {
    for (MissedRead miss : misses) {
      if (miss.read().hasEntryOf(read)) {
        return true;
      }
    }
    return false;
  }

  void found(Read read, Lookup<Object> lookup) {
    Object stored = lookup.value();
    if (stored == null) {
      misses.add(new MissedRead(read, lookup));
    } else {
      serve(read, stored);
    }
  }

  /**
   * Throws the failure of the caller that this one waited for, or what the error handler throws.
   */
  void readFailed(Read read, Throwable failure) {
    Throwable shared = MethodFailure.behind(failure);
    if (shared != null || !(MethodFailure.unwrap(failure) instanceof RuntimeException e)) {
      throw MethodFailure.thrown(shared == null ? MethodFailure.unwrap(failure) : shared);
    }
    invocation.errorHandler().handleCacheGetError(e, read.cache(), read.key());
    misses.add(new MissedRead(read, null));
  }

  boolean needsMethod() {
    if (hit) {
      for (Operation operation : invocation.operations()) {
        if (operation.declared() instanceof CachePutOperation && mayApply(operation)) {
          return true;
        }
      }
    }
    return !hit;
  }

  /** Returns the cache that the method is called to fill, if any. */
  @Nullable SpringCache loading() {
    return hit || misses.isEmpty() ? null : misses.get(0).read().cache();
  }

  boolean hasCached() {
    return hit;
  }

  @Nullable Object cached() {
    return cached;
  }

  /**
   * Whether anything is left to do with a result that comes later. As in Spring, the conditions of
   * puts are evaluated now, on the method's thread, unless they need that result.
   */
  boolean wantsResult() {
    boolean wanted = !misses.isEmpty() || !evictAgain.isEmpty();
    for (Operation operation : invocation.operations()) {
      if (operation.declared() instanceof CachePutOperation put) {
        wanted |= Expressions.usesResult(put.getCondition()) || operation.applies(null);
      } else if (operation.declared() instanceof CacheEvictOperation eviction) {
        wanted |= !eviction.isBeforeInvocation();
      }
    }
    return wanted;
  }

  /** The puts for what the method returned. */
  List<CacheStep> puts(@Nullable Object result) {
    List<CacheStep> steps = new ArrayList<>();
    Supplier<EntrySettings> settings =
        SingletonSupplier.of(() -> invocation.settings(result))::obtain;
    for (MissedRead miss : hit ? List.<MissedRead>of() : misses) {
      if (miss.read().operation().keeps(result)) {
        CacheStep answer = miss.answer(result, settings.get(), invocation.errorHandler());
        Transaction own = transactionOf(answer.cache());
        steps.addAll(own != null && own.mayWrite() ? own.onCommit(answer) : List.of(answer));
      }
    }
    for (Operation operation : invocation.operations()) {
      if (operation.declared() instanceof CachePutOperation
          && operation.applies(result)
          && operation.keeps(result)) {
        Object key = operation.key(result);
        for (SpringCache cache : operation.caches()) {
          steps.addAll(
              deferred(
                  List.of(
                      CacheStep.put(
                          cache, key, result, settings.get(), invocation.errorHandler()))));
        }
      }
    }
    return steps;
  }

  /** An early eviction that is repeated comes before the puts, which it would otherwise undo. */
  List<CacheStep> repeatedEvictions() {
    return deferred(evictAgain);
  }

  List<CacheStep> lateEvictions(@Nullable Object result) {
    return deferred(evictions(false, result));
  }

  /**
   * Shares the method's failure. After these steps, {@link #cached} may be an old value to serve.
   */
  List<CacheStep> failed(Throwable failure) {
    hit = false;
    if (failure instanceof CancellationException
        || failure instanceof InterruptedException
        || Thread.currentThread().isInterrupted()) {
      return List.of(); // That is no news of the backend, so the misses are only released.
    }
    return endMisses(
        (read, lookup) -> {
          Object old = lookup.fail(new MethodFailure(MethodFailure.thrown(failure)));
          if (old != null && !hit && read.cache().isFullyProtected()) {
            serve(read, old);
          }
        });
  }

  /** Gives up the misses that nothing else has ended. */
  List<CacheStep> releases() {
    return endMisses((read, lookup) -> lookup.release());
  }

  private void serve(Read read, Object stored) {
    hit = true;
    cached = read.cache().fromStoreValue(stored);
  }

  private List<CacheStep> endMisses(BiConsumer<Read, Lookup<Object>> ending) {
    return misses.isEmpty()
        ? List.of()
        : misses.stream().flatMap(miss -> miss.end(ending).stream()).toList();
  }

  private List<CacheStep> evictions(boolean early, @Nullable Object result) {
    List<CacheStep> steps = new ArrayList<>();
    CacheErrorHandler handler = invocation.errorHandler();
    for (Operation operation : invocation.operations()) {
      if (operation.declared() instanceof CacheEvictOperation declared
          && declared.isBeforeInvocation() == early
          && operation.applies(result)) {
        if (declared.isCacheWide()) {
          var eviction = invocation.method().eviction(declared, invocation.expressions(), result);
          operation
              .caches()
              .forEach(cache -> steps.add(CacheStep.evictMany(cache, eviction, handler)));
        } else {
          Object key = operation.key(result);
          operation.caches().forEach(cache -> steps.add(CacheStep.evict(cache, key, handler)));
        }
      }
    }
    return steps;
  }

  /** Hands steps to the transaction, and returns those that are due now. */
  private List<CacheStep> deferred(List<CacheStep> steps) {
    if (transaction == null) {
      return steps;
    }
    List<CacheStep> due = new ArrayList<>();
    for (CacheStep step : steps) {
      Transaction own = transactionOf(step.cache());
      due.addAll(own == null ? List.of(step) : own.onCommit(step));
    }
    return due;
  }

  private @Nullable Transaction transactionOf(SpringCache cache) {
    return cache.isTransactionAware() ? transaction : null;
  }

  /**
   * As in Spring, a put whose condition gets as far as the result makes even a hit call the method.
   */
  private boolean mayApply(Operation put) {
    String condition = put.declared().getCondition();
    if (!Expressions.usesResult(condition)) {
      return put.applies(null);
    }
    try {
      String failingAtResult =
          Expressions.RESULT.matcher(condition).replaceAll("#root.noResultYet");
      return Boolean.TRUE.equals(invocation.expressions().evaluate(failingAtResult, null));
    } catch (EvaluationException e) {
      return true;
    }
  }
}
