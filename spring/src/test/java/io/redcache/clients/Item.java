package io.redcache.clients;

import jakarta.persistence.Column;
import jakarta.persistence.Convert;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.MappedSuperclass;
import org.hibernate.annotations.Cache;
import org.hibernate.annotations.CacheConcurrencyStrategy;

/** One row, under each of Hibernate's concurrency strategies. */
@MappedSuperclass
abstract class Item {
  @Id long id = 1;

  @Column
  @Convert(converter = Database.RowHook.class)
  String label = "old";

  @Entity(name = "ReadOnlyItem")
  @Cache(usage = CacheConcurrencyStrategy.READ_ONLY)
  static class ReadOnly extends Item {}

  @Entity(name = "NonstrictItem")
  @Cache(usage = CacheConcurrencyStrategy.NONSTRICT_READ_WRITE)
  static class Nonstrict extends Item {}

  @Entity(name = "ReadWriteItem")
  @Cache(usage = CacheConcurrencyStrategy.READ_WRITE)
  static class ReadWrite extends Item {}
}
