package io.redcache.spring.internal.cache;

import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The changes to caches that one transaction holds back until it ends.
 *
 * <p>Nothing here holds a lease: a caller gives up its miss before it defers the answer. A future
 * may complete on any thread, even after the end, so each method returns the steps that are due
 * now.
 */
public final class Transaction {
  private static final System.Logger LOG = System.getLogger(Transaction.class.getName());

  /** How a transaction ended. The order is that of Spring's status codes. */
  enum End {
    COMMITTED,
    ROLLED_BACK,
    UNKNOWN
  }

  /** What one change comes to for each end, where null is nothing. */
  private record Deferred(
      @Nullable CacheStep committed, @Nullable CacheStep rolledBack, CacheStep unknown) {
    Stream<CacheStep> at(End end) {
      return Stream.ofNullable(
          switch (end) {
            case COMMITTED -> committed;
            case ROLLED_BACK -> rolledBack;
            case UNKNOWN -> unknown;
          });
    }
  }

  private record Changed(SpringCache cache, @Nullable Object key) {}

  private final boolean readOnly;
  private final List<Deferred> deferred = new ArrayList<>();
  private final Set<Changed> changed = new HashSet<>();
  private @Nullable End end;

  Transaction(boolean readOnly) {
    this.readOnly = readOnly;
  }

  /** Whether a method may see rows that nobody else can, and that a rollback takes back. */
  public boolean mayWrite() {
    return !readOnly;
  }

  /** Whether the cache may hold a value for this key that the transaction has outdated. */
  public synchronized boolean hasChanged(SpringCache cache, Object key) {
    return changed.contains(new Changed(cache, key)) || changed.contains(new Changed(cache, null));
  }

  public synchronized List<CacheStep> onCommit(CacheStep step) {
    changed.add(new Changed(step.cache(), step.key()));
    return add(new Deferred(step, null, step.doubted()));
  }

  public synchronized List<CacheStep> onRollback(CacheStep step) {
    return add(new Deferred(null, step, step));
  }

  /** Part of the work was undone, and nobody knows which of the changes so far it explains. */
  synchronized void doubt() {
    deferred.replaceAll(
        change -> new Deferred(change.unknown(), change.rolledBack(), change.unknown()));
  }

  /** Returns what is due. No step fails its caller, or one lost eviction would lose the rest. */
  synchronized List<CacheStep> end(int status) {
    End outcome = End.values()[status];
    end = outcome;
    List<CacheStep> due =
        deferred.stream().flatMap(change -> change.at(outcome)).map(Transaction::logging).toList();
    deferred.clear();
    changed.clear();
    return due;
  }

  private List<CacheStep> add(Deferred change) {
    if (end != null) {
      return change.at(end).toList();
    }
    deferred.add(change);
    return List.of();
  }

  private static CacheStep logging(CacheStep step) {
    return new CacheStep(
        step.cache(),
        step.key(),
        step.action(),
        step.inDoubt(),
        failure -> {
          try {
            step.onError().accept(failure);
          } catch (RuntimeException e) {
            LOG.log(
                Level.ERROR,
                "Cache '"
                    + step.cache().getName()
                    + "' missed a change at the end of a transaction",
                e);
          }
        });
  }
}
