spring:
  jpa:
    properties:
      hibernate.cache.region.factory_class: jcache
      hibernate.cache.use_query_cache: true
      hibernate.javax.cache.missing_cache_strategy: create
redcache:
  caches:
    countries:
      ttl: 1h
