package io.redcache.spring;

import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.orm.jpa.AbstractEntityManagerFactoryBean;

/** Gives Hibernate a manager, whether or not RedCache is also behind Spring's annotations. */
@AutoConfiguration(after = RedCacheAutoConfiguration.class)
@ConditionalOnClass(
    value = AbstractEntityManagerFactoryBean.class,
    name = "org.hibernate.cache.jcache.ConfigSettings")
final class HibernateAutoConfiguration {
  private HibernateAutoConfiguration() {}

  @Bean
  static HibernateLink redCacheHibernateLink(ConfigurableApplicationContext context) {
    return new HibernateLink(context);
  }
}
