package io.redcache.clients;

import jakarta.persistence.AttributeConverter;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.hibernate.KeyType;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;

/** Hibernate on H2 with one row of each {@link Item}, whose selects can be counted and paused. */
final class Database implements AutoCloseable {
  static final List<Class<? extends Item>> ENTITIES =
      List.of(Item.ReadOnly.class, Item.Nonstrict.class, Item.ReadWrite.class);

  private static final ThreadLocal<Runnable> AFTER_NEXT_SELECT = new ThreadLocal<>();

  private final AtomicInteger selects = new AtomicInteger();
  final SessionFactory sessions;

  /** Runs when a row has been read from the database and not yet put in the cache. */
  public static final class RowHook implements AttributeConverter<String, String> {
    @Override
    public String convertToDatabaseColumn(String label) {
      return label;
    }

    @Override
    public String convertToEntityAttribute(String label) {
      Runnable hook = AFTER_NEXT_SELECT.get();
      AFTER_NEXT_SELECT.remove();
      if (hook != null) {
        hook.run();
      }
      return label;
    }
  }

  Database(Map<?, ?> cacheSettings) {
    Configuration configuration =
        new Configuration()
            .setProperty("hibernate.connection.url", "jdbc:h2:mem:" + UUID.randomUUID())
            .setProperty("hibernate.hbm2ddl.auto", "create")
            .setProperty("hibernate.cache.use_query_cache", "true")
            .setProperty("hibernate.javax.cache.missing_cache_strategy", "create")
            .setStatementInspector(
                sql -> {
                  selects.addAndGet(sql.startsWith("select") ? 1 : 0);
                  return sql;
                });
    configuration.getProperties().putAll(cacheSettings);
    ENTITIES.forEach(configuration::addAnnotatedClass);
    configuration.addAnnotatedClass(Account.class);
    sessions = configuration.buildSessionFactory();
    sessions.inTransaction(
        session ->
            List.of(new Item.ReadOnly(), new Item.Nonstrict(), new Item.ReadWrite(), new Account())
                .forEach(session::persist));
    sessions.getCache().evictAllRegions();
  }

  /** Returns the number of selects since the last call. */
  int takeSelects() {
    return selects.getAndSet(0);
  }

  String read(Class<? extends Item> entity) {
    awaitLaterTimestamp();
    return sessions.fromTransaction(session -> session.find(entity, 1L).label);
  }

  /** Reads the row as a slow reader does, with something happening between select and put. */
  String read(Class<? extends Item> entity, Runnable meanwhile) {
    AFTER_NEXT_SELECT.set(meanwhile);
    return read(entity);
  }

  String query() {
    awaitLaterTimestamp();
    return sessions.fromTransaction(
        session ->
            session
                .createQuery("select label from NonstrictItem", String.class)
                .setCacheable(true)
                .getSingleResult());
  }

  String query(Runnable meanwhile) {
    AFTER_NEXT_SELECT.set(meanwhile);
    return query();
  }

  String readByNaturalId() {
    awaitLaterTimestamp();
    return sessions.fromTransaction(
        session -> session.find(Account.class, "ann", KeyType.NATURAL).label);
  }

  String readByNaturalId(Runnable meanwhile) {
    AFTER_NEXT_SELECT.set(meanwhile);
    return readByNaturalId();
  }

  List<String> loginsOn(Account.Plan plan) {
    awaitLaterTimestamp();
    return sessions.fromTransaction(
        session ->
            session
                .createQuery("select login from Account where plan = :plan", String.class)
                .setParameter("plan", plan)
                .setCacheable(true)
                .getResultList());
  }

  void update(Class<? extends Item> entity, String label) {
    awaitLaterTimestamp();
    sessions.inTransaction(session -> session.find(entity, 1L).label = label);
  }

  @Override
  public void close() {
    AFTER_NEXT_SELECT.remove();
    sessions.close();
  }

  /** Hibernate orders transactions by the wall clock, in milliseconds. */
  private static void awaitLaterTimestamp() {
    for (long now = System.currentTimeMillis(); System.currentTimeMillis() == now; ) {
      LockSupport.parkNanos(100_000);
    }
  }
}
