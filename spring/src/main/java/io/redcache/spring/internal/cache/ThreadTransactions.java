package io.redcache.spring.internal.cache;

import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Follows the transactions that Spring binds to a thread. Needs {@code spring-tx}. */
public final class ThreadTransactions {
  private ThreadTransactions() {}

  /** Returns this thread's transaction, if any. One that is suspended does not count. */
  public static @Nullable Transaction current() {
    if (!TransactionSynchronizationManager.isSynchronizationActive()
        || !TransactionSynchronizationManager.isActualTransactionActive()) {
      return null;
    }
    for (TransactionSynchronization other :
        TransactionSynchronizationManager.getSynchronizations()) {
      if (other instanceof Follower follower) {
        return follower.transaction();
      }
    }
    var transaction =
        new Transaction(TransactionSynchronizationManager.isCurrentTransactionReadOnly());
    TransactionSynchronizationManager.registerSynchronization(new Follower(transaction));
    return transaction;
  }

  private record Follower(Transaction transaction) implements TransactionSynchronization {
    /** First, so that transactional event listeners find the caches up to date. */
    @Override
    public int getOrder() {
      return HIGHEST_PRECEDENCE;
    }

    @Override
    public void savepointRollback(Object savepoint) {
      transaction.doubt();
    }

    /** Unlike {@code afterCommit}, this is called whatever other callbacks throw. */
    @Override
    public void afterCompletion(int status) {
      transaction.end(status).forEach(CacheStep::run);
    }
  }
}
