package io.redcache.clients;

import jakarta.persistence.Convert;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import org.hibernate.annotations.Cache;
import org.hibernate.annotations.CacheConcurrencyStrategy;
import org.hibernate.annotations.NaturalId;
import org.hibernate.annotations.NaturalIdCache;

/** One row with a natural id and an enum. */
@Entity(name = "Account")
@Cache(usage = CacheConcurrencyStrategy.READ_WRITE, region = Account.ROWS)
@NaturalIdCache(region = Account.IDS)
class Account {
  static final String ROWS = "accounts";
  static final String IDS = "account-ids";

  enum Plan {
    FREE,
    PAID
  }

  @Id long id = 1;
  @NaturalId String login = "ann";

  @Enumerated(EnumType.STRING)
  Plan plan = Plan.FREE;

  @Convert(converter = Database.RowHook.class)
  String label = "old";
}
