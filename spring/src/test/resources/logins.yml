redcache:
  defaults:
    ttl: 100s
    protection: full
  caches:
    logins:
      idle-timeout: 30s
