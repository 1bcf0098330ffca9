redcache:
  transaction-aware: true
  defaults:
    protection: full
    ttl: 10m
    max-size: 100000
    statistics: true
  caches:
    logins:
      idle-timeout: 30m

spring:
  sql.init.schema-locations: classpath:shop.sql

management:
  endpoints.web.exposure.include: health, redcache
  endpoint:
    health.show-details: always
    # Allows live changes. Behind anything but 127.0.0.1, put Spring Security in front of this.
    redcache.access: unrestricted
