package io.redcache.lab.shop.service;

import io.redcache.spring.annotation.CacheEntry;
import io.redcache.spring.annotation.CacheEvictTagged;
import java.io.Serializable;
import java.util.Optional;
import java.util.UUID;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CachePut;
import org.springframework.stereotype.Service;

/**
 * Who is logged in. The cache is the only record, so it has an idle timeout, under which a live
 * entry is never reported absent.
 */
@Service
class Logins {
  private static final String CACHE = "logins";

  record Login(String token, String tenant) implements Serializable {}

  private final CacheManager caches;

  Logins(CacheManager caches) {
    this.caches = caches;
  }

  @CachePut(cacheNames = CACHE, key = "#result.token()")
  @CacheEntry(tags = "'tenant:' + #tenant")
  public Login open(String tenant) {
    return new Login(UUID.randomUUID().toString(), tenant);
  }

  /** Not {@code @Cacheable}, which would keep an entry for every token that is made up. */
  public Optional<Login> find(String token) {
    return Optional.ofNullable(caches.getCache(CACHE))
        .map(logins -> logins.get(token, Login.class));
  }

  @CacheEvictTagged(cacheNames = CACHE, tags = "'tenant:' + #tenant")
  public void closeAll(String tenant) {}
}
