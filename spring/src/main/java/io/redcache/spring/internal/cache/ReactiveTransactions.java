package io.redcache.spring.internal.cache;

import org.jspecify.annotations.Nullable;
import org.springframework.transaction.reactive.TransactionContext;
import org.springframework.transaction.reactive.TransactionSynchronization;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/** Follows the transactions in a subscriber's context. Needs {@code spring-tx} and Reactor. */
public final class ReactiveTransactions {
  private ReactiveTransactions() {}

  /** Returns the subscriber's transaction, if any. */
  public static @Nullable Transaction current(ContextView context) {
    if (!context.hasKey(TransactionContext.class)) {
      return null;
    }
    TransactionContext bound = context.get(TransactionContext.class);
    var manager = new TransactionSynchronizationManager(bound);
    // The calls of one transaction may be subscribed to on several threads at once.
    synchronized (bound) {
      if (!manager.isSynchronizationActive() || !manager.isActualTransactionActive()) {
        return null;
      }
      for (TransactionSynchronization other : manager.getSynchronizations()) {
        if (other instanceof Follower follower) {
          return follower.transaction();
        }
      }
      var transaction = new Transaction(manager.isCurrentTransactionReadOnly());
      manager.registerSynchronization(new Follower(transaction));
      return transaction;
    }
  }

  private record Follower(Transaction transaction) implements TransactionSynchronization {
    @Override
    public Mono<Void> afterCompletion(int status) {
      return Mono.fromFuture(() -> CacheStep.runAsync(transaction.end(status)), true);
    }
  }
}
