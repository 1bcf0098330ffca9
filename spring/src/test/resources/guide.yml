redcache:
  defaults:
    ttl: 10m
    protection: full
  caches:
    products:
      stale-on-error: 1h
