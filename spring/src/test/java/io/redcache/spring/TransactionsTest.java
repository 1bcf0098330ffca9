package io.redcache.spring;

import static io.redcache.spring.Backend.answering;
import static io.redcache.spring.Backend.join;
import static io.redcache.spring.Products.onThread;
import static io.redcache.spring.SharedApplication.FULL;
import static io.redcache.spring.SharedApplication.STANDARD;
import static io.redcache.spring.SharedApplication.bean;
import static io.redcache.spring.SharedApplication.cache;
import static io.redcache.spring.SharedApplication.isCached;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.spring.Products.Sku;
import io.redcache.spring.Products.Style;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.EnumSource.Mode;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.reactive.AbstractReactiveTransactionManager;
import org.springframework.transaction.reactive.GenericReactiveTransaction;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import org.springframework.transaction.reactive.TransactionalOperator;
import org.springframework.transaction.support.TransactionTemplate;
import reactor.core.publisher.Mono;

/** With {@code redcache.transaction-aware}, the caches change when the database does. */
class TransactionsTest {
  private static final DataSourceTransactionManager MANAGER =
      new DataSourceTransactionManager(
          new DriverManagerDataSource("jdbc:h2:mem:transactions;DB_CLOSE_DELAY=-1"));

  private final Products products = bean(Products.class);
  private final Sku id = Sku.in(FULL);

  enum Change {
    PUT,
    PUT_FUTURE,
    PUT_MONO,
    PUT_BY_HAND,
    EVICT,
    EVICT_MONO,
    EVICT_BY_HAND,
    EVICT_ALL,
    CLEAR_BY_HAND,
    EVICT_TAG,
    EXPIRE_TAG;

    void apply(Products products, Sku id) {
      switch (this) {
        case PUT -> products.put(id, answering("new"));
        case PUT_FUTURE -> products.putFuture(id, answering("new")).join();
        case PUT_MONO -> products.putMono(id, answering("new")).block();
        case PUT_BY_HAND -> cache(FULL).put(id.key(), "new");
        case EVICT -> products.evict(id);
        case EVICT_MONO -> products.evictMono(id, answering("done")).block();
        case EVICT_BY_HAND -> cache(FULL).evict(id.key());
        case EVICT_ALL -> products.evictAll(id);
        case CLEAR_BY_HAND -> cache(FULL).clear();
        case EVICT_TAG -> products.evictTenant(id);
        case EXPIRE_TAG -> products.expireTenant(id);
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void aChangeTakesEffectAtTheCommit(Change change) {
    products.put(id, answering("old"));

    commit(
        () -> {
          change.apply(products, id);
          assertThat(readElsewhere("unexpected")).isEqualTo("old");
          assertThat(products.plain(id, answering("own"))).isEqualTo("own");
          assertThat(products.sync(id, answering("own"))).isEqualTo("own");
        });

    assertThat(readElsewhere("loaded"))
        .isEqualTo(change.name().startsWith("PUT") ? "new" : "loaded");
  }

  @ParameterizedTest
  @EnumSource
  void aRollbackDropsAChange(Change change) {
    products.put(id, answering("old"));

    rollBack(() -> change.apply(products, id));

    assertThat(readElsewhere("loaded")).isEqualTo("old");
  }

  @Test
  void aRowReadBetweenAnEarlyEvictionAndItsCommitDoesNotStay() {
    List<Runnable> evictions =
        List.of(
            () -> products.evictFirst(id, answering("done")),
            () -> cache(FULL).evictIfPresent(id.key()),
            () -> cache(FULL).invalidate());
    for (Runnable eviction : evictions) {
      products.put(id, answering("cached"));

      commit(
          () -> {
            eviction.run();
            assertThat(readElsewhere("old row")).isEqualTo("old row");
          });

      assertThat(isCached(id)).isFalse();
    }
  }

  @Test
  void anEarlyEvictionIsRepeatedAfterAMethodThatHasItsOwnTransaction() {
    Backend update = new Backend();
    var eviction = onThread(() -> products.evictFirst(id, update));
    readElsewhere("old row");

    update.answer("committed");

    assertThat(join(eviction)).isEqualTo("committed");
    assertThat(isCached(id)).isFalse();
  }

  @ParameterizedTest
  @EnumSource
  void aReadThatStraddlesTheCommitIsNotCached(Style style) {
    Backend slow = new Backend();
    var reader = style.start(products, id, slow);

    commit(() -> products.evict(id));
    slow.answer("old row");

    assertThat(join(reader)).isEqualTo("old row");
    assertThat(isCached(id)).isFalse();
  }

  @ParameterizedTest
  @EnumSource(mode = Mode.MATCH_NONE, names = "SYNC.*")
  void aResultIsCachedAtTheCommitUnlessAnEvictionOvertookIt(Style style) {
    Sku overtaken = id.sibling();

    commit(
        () -> {
          style.read(products, id, answering("value"));
          style.read(products, overtaken, answering("value"));
          assertThat(isCached(id)).isFalse();
          join(onThread(() -> products.evictFirst(overtaken, answering("done"))));
        });

    assertThat(isCached(id)).isTrue();
    assertThat(isCached(overtaken)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {FULL, STANDARD})
  void aRowThatAnotherTransactionReadBeforeTheCommitIsNotCachedAfterIt(String cache) {
    Sku row = Sku.in(cache);

    commit(
        () -> {
          products.plain(row, answering("old row"));
          inner(TransactionDefinition.PROPAGATION_REQUIRES_NEW)
              .executeWithoutResult(status -> products.evict(row));
        });
    assertThat(isCached(row)).isFalse();

    commit(() -> products.plain(row, answering("new row")));
    assertThat(isCached(row)).isTrue();
  }

  @ParameterizedTest
  @EnumSource
  void aRollbackLeavesNeitherAResultNorALease(Style style) {
    rollBack(() -> style.read(products, id, answering("uncommitted")));

    assertThat(readElsewhere("loaded")).isEqualTo("loaded");
  }

  @Test
  void nobodyWaitsForTheEndOfATransaction() {
    Sku byHand = id.sibling();

    commit(
        () -> {
          products.plain(id, answering("own"));
          assertThat(readElsewhere("theirs")).isEqualTo("theirs");
          assertThat(cache(FULL).get(byHand.key())).isNull();
          cache(FULL).put(byHand.key(), "own");
          assertThat(join(Style.PLAIN.start(products, byHand, answering("theirs"))))
              .isEqualTo("theirs");
        });

    assertThat(isCached(id)).isTrue();
  }

  @Test
  void aReadOnlyTransactionCachesAtOnce() {
    TransactionTemplate readOnly = new TransactionTemplate(MANAGER);
    readOnly.setReadOnly(true);

    readOnly.executeWithoutResult(
        status -> {
          products.plain(id, answering("value"));
          assertThat(readElsewhere("loaded")).isEqualTo("value");
        });
  }

  @Test
  void anInnerTransactionEndsByItself() {
    Sku undone = id.sibling();

    commit(
        () -> {
          products.evict(undone);
          inner(TransactionDefinition.PROPAGATION_REQUIRES_NEW)
              .executeWithoutResult(status -> products.put(id, answering("new")));
          assertThat(isCached(id)).isTrue();
          inner(TransactionDefinition.PROPAGATION_NESTED)
              .executeWithoutResult(
                  status -> {
                    products.put(undone, answering("undone"));
                    status.setRollbackOnly();
                  });
        });

    assertThat(isCached(undone)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aFutureThatOutlastsItsTransactionFollowsIt(boolean committed) {
    Backend backend = new Backend();
    List<CompletableFuture<String>> puts = new ArrayList<>();
    run(committed, () -> puts.add(products.putFuture(id, backend)));

    backend.answer("new");

    assertThat(join(puts.get(0))).isEqualTo("new");
    assertThat(isCached(id)).isEqualTo(committed);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aReactiveTransactionDefersToo(boolean committed) {
    Sku read = id.sibling();
    Sku evicted = id.sibling();
    products.put(evicted, answering("old"));
    Supplier<List<Boolean>> cached = () -> List.of(isCached(id), isCached(read), isCached(evicted));

    List<Boolean> during =
        TransactionalOperator.create(new NoDatabase())
            .execute(
                status -> {
                  if (!committed) {
                    status.setRollbackOnly();
                  }
                  return products
                      .putMono(id, answering("new"))
                      .then(products.mono(read, answering("new")))
                      .then(products.evictMono(evicted, answering("done")))
                      .then(Mono.fromSupplier(cached));
                })
            .blockLast();

    assertThat(during).containsExactly(false, false, true);
    assertThat(cached.get()).containsExactly(committed, committed, !committed);
  }

  @SuppressWarnings("serial")
  private static final class NoDatabase extends AbstractReactiveTransactionManager {
    @Override
    protected Object doGetTransaction(TransactionSynchronizationManager manager) {
      return this;
    }

    @Override
    protected Mono<Void> doBegin(
        TransactionSynchronizationManager manager,
        Object transaction,
        TransactionDefinition definition) {
      return Mono.empty();
    }

    @Override
    protected Mono<Void> doCommit(
        TransactionSynchronizationManager manager, GenericReactiveTransaction status) {
      return Mono.empty();
    }

    @Override
    protected Mono<Void> doRollback(
        TransactionSynchronizationManager manager, GenericReactiveTransaction status) {
      return Mono.empty();
    }
  }

  private String readElsewhere(String row) {
    return join(Style.PLAIN.start(products, id, answering(row)));
  }

  private static TransactionTemplate inner(int propagation) {
    TransactionTemplate template = new TransactionTemplate(MANAGER);
    template.setPropagationBehavior(propagation);
    return template;
  }

  private static void commit(Runnable work) {
    run(true, work);
  }

  private static void rollBack(Runnable work) {
    run(false, work);
  }

  private static void run(boolean commit, Runnable work) {
    new TransactionTemplate(MANAGER)
        .executeWithoutResult(
            status -> {
              work.run();
              if (!commit) {
                status.setRollbackOnly();
              }
            });
  }

  @ParameterizedTest
  @EnumSource
  void aRollbackAfterAFailedRefreshKeepsTheOldValue(Style style) {
    Sku row = Sku.in("forgiving");
    style.read(products, row, answering("old"));
    TestClock.nanos.addAndGet(Duration.ofSeconds(101).toNanos());
    Backend down = Backend.failing(new IllegalStateException());

    rollBack(() -> assertThat(style.read(products, row, down)).isEqualTo("old"));

    assertThat(style.read(products, row, down)).isEqualTo("old");
  }
}
