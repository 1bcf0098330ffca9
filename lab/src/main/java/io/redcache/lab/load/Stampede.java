package io.redcache.lab.load;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.redcache.lab.cache.Loaders;
import io.redcache.lab.cache.Providers;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import javax.cache.Cache;
import javax.cache.configuration.MutableConfiguration;
import javax.cache.expiry.Duration;
import javax.cache.expiry.ModifiedExpiryPolicy;
import org.jspecify.annotations.Nullable;

/** One run of an application whose hot keys keep expiring. The cache starts warm. */
public final class Stampede {
  /** A cached value that knows by when its lifetime had begun. */
  private static final class Page {
    private volatile @Nullable Long storedBy;

    /** Called once the value is known to be in the cache, so that its age is never overstated. */
    void markStored() {
      if (storedBy == null) {
        storedBy = System.nanoTime();
      }
    }

    long ageAt(long time) {
      Long stored = storedBy;
      return stored == null ? 0 : time - stored;
    }
  }

  private final Workload workload;
  private final Usage usage;
  private final Backend backend;
  private final Cache<Integer, Page> cache;
  private final LongAdder staleReads = new LongAdder();
  private final AtomicReference<@Nullable Thread> neverWrites = new AtomicReference<>();

  private Stampede(Contender contender, Usage usage, Workload workload) {
    this.workload = workload;
    this.usage = usage;
    backend = new Backend(workload.loadTime(), workload.pool());
    MutableConfiguration<Integer, Page> configuration =
        new MutableConfiguration<Integer, Page>()
            .setStoreByValue(false)
            .setExpiryPolicyFactory(
                ModifiedExpiryPolicy.factoryOf(
                    new Duration(MILLISECONDS, workload.ttl().toMillis())));
    if (usage == Usage.READ_THROUGH) {
      configuration.setReadThrough(true).setCacheLoaderFactory(Loaders.of(key -> load(key, false)));
    }
    cache = contender.create(configuration);
  }

  /** Runs a workload for so many lifetimes, in real time. */
  public static Report run(
      Contender contender, Usage usage, Workload workload, int lifetimes, ThreadFactory threads)
      throws InterruptedException {
    Stampede stampede = new Stampede(contender, usage, workload);
    try {
      Traffic.Result traffic =
          new Traffic(
                  workload.rate(),
                  workload.lengthOf(lifetimes),
                  workload.loadTime().multipliedBy(2),
                  stampede.backend::isIdle)
              .run(workload.threads(), threads, stampede::fill, stampede::request);
      return new Report(
          contender, workload, traffic, stampede.backend.loads(), stampede.staleReads.sum());
    } finally {
      Providers.destroy(stampede.cache);
    }
  }

  private void fill() {
    for (int key = 0; key < workload.keys(); key++) {
      Page page = new Page();
      cache.put(key, page);
      page.markStored();
    }
  }

  private void request() {
    int key = ThreadLocalRandom.current().nextInt(workload.keys());
    long start = System.nanoTime();
    Page page = cache.get(key);
    if (page == null) {
      boolean discard = usage == Usage.NO_WRITE_BACK && isFirstThreadToMiss();
      page = load(key, discard);
      if (!discard) {
        cache.put(key, page);
      }
    } else if (page.ageAt(start) > workload.ttl().toNanos()) {
      staleReads.increment();
    }
    page.markStored();
  }

  private boolean isFirstThreadToMiss() {
    neverWrites.compareAndSet(null, Thread.currentThread());
    return Thread.currentThread().equals(neverWrites.get());
  }

  private Page load(int key, boolean discarded) {
    backend.load(key, discarded);
    return new Page();
  }
}
