redcache:
  defaults:
    ttl: 10m
  caches:
    products:
      ttl: 30s
      mode: busy-lock
    tokens:
      mode: off
---
redcache:
  caches:
    "[com.acme.Order$Line]":
      max-size: 10000
    com.acme.Customer:
      maxStale: 5m
    größen:
      threshold: 0.0001
    site-settings:
      ttl: ${settings.ttl:1h}
  cluster:
