package io.redcache.clients.slice;

import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.RedCacheConfiguration;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import java.time.Duration;
import org.hibernate.annotations.Cache;
import org.hibernate.annotations.CacheConcurrencyStrategy;
import org.hibernate.cache.jcache.internal.JCacheRegionFactory;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurationPackage;
import org.springframework.boot.data.jpa.test.autoconfigure.DataJpaTest;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

/** Boot's slice leaves the starter out, while the class path holds several of our providers. */
@DataJpaTest(showSql = false, properties = "spring.config.name=hibernate")
@Transactional(propagation = Propagation.NOT_SUPPORTED)
@DirtiesContext
class DataJpaSliceTest {
  @SpringBootConfiguration
  @AutoConfigurationPackage
  static class Application {}

  @Entity(name = "Region")
  @Cache(usage = CacheConcurrencyStrategy.READ_WRITE, region = "countries")
  static class Region {
    @Id String code = "NZ";
  }

  @Test
  @SuppressWarnings("unchecked")
  void hibernateCachesWithTheApplicationsSettings(@Autowired EntityManagerFactory factory) {
    SessionFactoryImplementor sessions = factory.unwrap(SessionFactoryImplementor.class);

    sessions.inTransaction(session -> session.persist(new Region()));

    var regions = (JCacheRegionFactory) sessions.getCache().getRegionFactory();
    var countries = regions.getCacheManager().getCache("countries");
    assertThat(countries).hasSize(1);
    assertThat(countries.getConfiguration(RedCacheConfiguration.class).getTimeToLive())
        .contains(Duration.ofHours(1));
  }
}
