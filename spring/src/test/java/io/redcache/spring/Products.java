package io.redcache.spring;

import io.redcache.spring.annotation.CacheEntry;
import io.redcache.spring.annotation.CacheEvictTagged;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** One query in every style, in the caches that its argument names. */
@CacheConfig(cacheResolver = "byArgument")
class Products {
  static final String KEY = "#p0.key()";
  static final String TAG = "#p0.tenant()";
  static final String REJECTED = "#result?.toString()?.contains('rejected') ?: false";

  /** A key that no other test uses. */
  record Sku(String cache, String tenant, String key) {
    static Sku in(String cache) {
      return new Sku(cache, UUID.randomUUID().toString(), UUID.randomUUID().toString());
    }

    Sku sibling() {
      return new Sku(cache, tenant, UUID.randomUUID().toString());
    }
  }

  enum Style {
    PLAIN,
    OPTIONAL,
    FUTURE,
    MONO,
    FLUX,
    SYNC,
    SYNC_FUTURE,
    SYNC_MONO,
    SYNC_FLUX;

    /** Calls the method on this thread. */
    String read(Products products, Sku id, Backend backend) {
      return switch (this) {
        case PLAIN -> products.plain(id, backend);
        case OPTIONAL -> products.optional(id, backend).orElse(null);
        case SYNC -> products.sync(id, backend);
        default -> Backend.join(start(products, id, backend));
      };
    }

    /** Returns once the caller is in the backend, waits for another caller, or is done. */
    CompletableFuture<String> start(Products products, Sku id, Backend backend) {
      return switch (this) {
        case FUTURE -> products.future(id, backend);
        case SYNC_FUTURE -> products.syncFuture(id, backend);
        case MONO -> products.mono(id, backend).toFuture();
        case SYNC_MONO -> products.syncMono(id, backend).toFuture();
        case FLUX -> products.flux(id, backend).singleOrEmpty().toFuture();
        case SYNC_FLUX -> products.syncFlux(id, backend).singleOrEmpty().toFuture();
        case PLAIN, OPTIONAL, SYNC -> onThread(() -> read(products, id, backend));
      };
    }
  }

  /** Returns once the new thread waits for a future, or is done. */
  static CompletableFuture<String> onThread(Supplier<String> call) {
    List<Thread> started = new ArrayList<>();
    CompletableFuture<String> result =
        CompletableFuture.supplyAsync(call, task -> started.add(new Thread(task)));
    Thread thread = started.get(0);
    thread.setDaemon(true);
    thread.start();
    Backend.await("a caller to wait", () -> result.isDone() || isParkedOnFuture(thread));
    return result;
  }

  private static boolean isParkedOnFuture(Thread thread) {
    Object blocker = LockSupport.getBlocker(thread);
    return blocker != null && blocker.getClass().getEnclosingClass() == CompletableFuture.class;
  }

  @Cacheable(key = KEY, unless = REJECTED)
  @CacheEntry(tags = TAG)
  public String plain(Sku id, Backend backend) {
    return backend.query();
  }

  @Cacheable(key = KEY, unless = REJECTED)
  @CacheEntry(tags = TAG)
  public Optional<String> optional(Sku id, Backend backend) {
    return Optional.ofNullable(backend.query());
  }

  @Cacheable(key = KEY, unless = REJECTED)
  @CacheEntry(tags = TAG)
  public CompletableFuture<String> future(Sku id, Backend backend) {
    return backend.future();
  }

  @Cacheable(key = KEY, unless = REJECTED)
  @CacheEntry(tags = TAG)
  public Mono<String> mono(Sku id, Backend backend) {
    return backend.mono();
  }

  @Cacheable(key = KEY, unless = REJECTED)
  @CacheEntry(tags = TAG)
  public Flux<String> flux(Sku id, Backend backend) {
    return backend.mono().flux();
  }

  @Cacheable(key = KEY, sync = true)
  @CacheEntry(tags = TAG)
  public String sync(Sku id, Backend backend) {
    return backend.query();
  }

  @Cacheable(key = KEY, sync = true)
  @CacheEntry(tags = TAG)
  public CompletableFuture<String> syncFuture(Sku id, Backend backend) {
    return backend.future();
  }

  @Cacheable(key = KEY, sync = true)
  @CacheEntry(tags = TAG)
  public Mono<String> syncMono(Sku id, Backend backend) {
    return backend.mono();
  }

  @Cacheable(key = KEY, sync = true)
  @CacheEntry(tags = TAG)
  public Flux<String> syncFlux(Sku id, Backend backend) {
    return backend.mono().flux();
  }

  @CachePut(key = KEY)
  @CacheEntry(tags = TAG)
  public String put(Sku id, Backend backend) {
    return backend.query();
  }

  @CachePut(key = KEY)
  @CacheEntry(tags = TAG)
  public CompletableFuture<String> putFuture(Sku id, Backend backend) {
    return backend.future();
  }

  @CachePut(key = KEY)
  @CacheEntry(tags = TAG)
  public Mono<String> putMono(Sku id, Backend backend) {
    return backend.mono();
  }

  @CacheEvict(key = KEY)
  public void evict(Sku id) {}

  @CacheEvict(key = KEY)
  public CompletableFuture<String> evictFuture(Sku id, Backend backend) {
    return backend.future();
  }

  @CacheEvict(key = KEY)
  public Mono<String> evictMono(Sku id, Backend backend) {
    return backend.mono();
  }

  @CacheEvict(key = KEY, beforeInvocation = true)
  public String evictFirst(Sku id, Backend backend) {
    return backend.query();
  }

  @CacheEvict(allEntries = true)
  public void evictAll(Sku id) {}

  @CacheEvictTagged(tags = TAG)
  public void evictTenant(Sku id) {}

  @CacheEvictTagged(tags = TAG)
  public Mono<String> evictTenantMono(Sku id, Backend backend) {
    return backend.mono();
  }

  @CacheEvictTagged(tags = TAG, expire = true)
  public void expireTenant(Sku id) {}
}
