package io.redcache.internal.refresh;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The unanswered misses of each thread. A thread-local would outlive the cache on a pool's threads,
 * so they are kept here, in stripes by thread. Past the limit a stripe forgets its oldest.
 */
final class MissesByThread<K> {
  static final int MAX_MISSES = 16_384;
  private static final int STRIPES = 16;

  private record Owner(long thread, Object key) {}

  private static final class Stripe<K> {
    final Map<Owner, Miss<K>> oldestFirst = new LinkedHashMap<>();
    volatile int size;

    /**
     * The latest miss, which is usually answered next, is kept out of the map and needs no lock.
     */
    final AtomicReference<@Nullable Latest<K>> latest = new AtomicReference<>();

    @Nullable Latest<K> latestOf(long thread, K key) {
      Latest<K> found = latest.get();
      return found != null && found.thread() == thread && key.equals(found.miss().key)
          ? found
          : null;
    }
  }

  private record Latest<K>(long thread, Miss<K> miss) {}

  /** Made on first use, by the thread that uses them, so that they share no cache line. */
  private final AtomicReferenceArray<@Nullable Stripe<K>> stripes =
      new AtomicReferenceArray<>(STRIPES + 1);

  @Nullable Miss<K> find(long thread, K key) {
    Stripe<K> stripe = stripes.get(indexOf(thread));
    Latest<K> latest = stripe == null ? null : stripe.latestOf(thread, key);
    if (latest != null) {
      return latest.miss();
    }
    if (stripe == null || stripe.size == 0) {
      return null;
    }
    synchronized (stripe) {
      return stripe.oldestFirst.get(new Owner(thread, key));
    }
  }

  @Nullable Miss<K> take(long thread, K key) {
    Stripe<K> stripe = stripes.get(indexOf(thread));
    Latest<K> latest = stripe == null ? null : stripe.latestOf(thread, key);
    if (stripe != null && latest != null && stripe.latest.compareAndSet(latest, null)) {
      return latest.miss();
    }
    if (stripe == null || stripe.size == 0) {
      return null;
    }
    synchronized (stripe) {
      Miss<K> miss = stripe.oldestFirst.remove(new Owner(thread, key));
      stripe.size = stripe.oldestFirst.size();
      return miss;
    }
  }

  void add(long thread, Miss<K> miss) {
    Stripe<K> stripe = stripeFor(indexOf(thread));
    if (thread == Miss.NO_THREAD) {
      addToMap(stripe, thread, miss);
      return;
    }
    Miss<K> unused = take(thread, miss.key);
    Latest<K> earlier = stripe.latest.get();
    // Only its own thread moves a miss, so it is never looked for while it is in neither place.
    if ((earlier != null && earlier.thread() != thread)
        || !stripe.latest.compareAndSet(earlier, new Latest<>(thread, miss))) {
      addToMap(stripe, thread, miss);
    } else if (earlier != null) {
      addToMap(stripe, thread, earlier.miss());
    }
  }

  private void addToMap(Stripe<K> stripe, long thread, Miss<K> miss) {
    synchronized (stripe) {
      Map<Owner, Miss<K>> all = stripe.oldestFirst;
      all.put(new Owner(thread, miss.key), miss);
      stripe.size = all.size();
      if (all.size() > MAX_MISSES / STRIPES && size() > MAX_MISSES) {
        Iterator<Miss<K>> oldest = all.values().iterator();
        oldest.next();
        oldest.remove();
        stripe.size = all.size();
      }
    }
  }

  void removeIf(Predicate<Miss<K>> forgotten) {
    for (int i = 0; i < stripes.length(); i++) {
      Stripe<K> stripe = stripes.get(i);
      Latest<K> latest = stripe == null ? null : stripe.latest.get();
      if (stripe != null && latest != null && forgotten.test(latest.miss())) {
        stripe.latest.compareAndSet(latest, null);
      }
      if (stripe != null && stripe.size > 0) {
        synchronized (stripe) {
          stripe.oldestFirst.values().removeIf(forgotten);
          stripe.size = stripe.oldestFirst.size();
        }
      }
    }
  }

  int size() {
    int size = 0;
    for (int i = 0; i < stripes.length(); i++) {
      Stripe<K> stripe = stripes.get(i);
      size += stripe == null ? 0 : stripe.size + (stripe.latest.get() == null ? 0 : 1);
    }
    return size;
  }

  private Stripe<K> stripeFor(int index) {
    Stripe<K> stripe = stripes.get(index);
    if (stripe == null) {
      stripes.compareAndSet(index, null, new Stripe<>());
      stripe = stripes.get(index);
    }
    return Objects.requireNonNull(stripe);
  }

  private static int indexOf(long thread) {
    return thread == Miss.NO_THREAD ? STRIPES : (int) (thread % STRIPES);
  }
}
