package io.redcache.internal.expiry;

import io.redcache.RedCacheConfiguration;
import io.redcache.internal.context.CacheContext;
import io.redcache.internal.context.Thrown;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Lifetime;
import io.redcache.internal.time.Nanos;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import javax.cache.expiry.AccessedExpiryPolicy;
import javax.cache.expiry.CreatedExpiryPolicy;
import javax.cache.expiry.Duration;
import javax.cache.expiry.EternalExpiryPolicy;
import javax.cache.expiry.ExpiryPolicy;
import javax.cache.expiry.ModifiedExpiryPolicy;
import javax.cache.expiry.TouchedExpiryPolicy;
import org.jspecify.annotations.Nullable;

/**
 * A cache's expiry policy, in nanoseconds. JCache's own policies give constant answers, and are
 * asked once. Any other is asked exactly when the specification says, and never probed.
 */
public final class Expiry<K> {
  /** The answer that leaves an entry's deadline as it is. */
  static final long KEEP = -1;

  /** Short, because a wrong value that expires soon does the least harm. */
  private static final long LIFETIME_IF_POLICY_FAILS = 60 * Nanos.SECOND;

  /** A hot key under an idle timeout is rewritten no more often than this. */
  private static final long TOUCH_GRAIN = Nanos.MILLISECOND;

  /** Nor more often than this in one {@code idle-timeout}, which for an hour is every 36 ms. */
  private static final long TOUCHES_PER_TIMEOUT = 100_000;

  private static final Set<Class<?>> BUILT_IN =
      Set.of(
          EternalExpiryPolicy.class,
          CreatedExpiryPolicy.class,
          ModifiedExpiryPolicy.class,
          AccessedExpiryPolicy.class,
          TouchedExpiryPolicy.class);

  record Answers(long creation, long update, long access) {
    boolean treatWritesAlike() {
      return creation > 0 && update == creation;
    }
  }

  private final CacheContext<K, ?> context;
  private final ExpiryPolicy policy;
  private final long grain;
  private volatile @Nullable Answers constant;

  public Expiry(CacheContext<K, ?> context, ExpiryPolicy policy) {
    this.context = context;
    this.policy = policy;
    grain =
        Math.max(
            TOUCH_GRAIN,
            Nanos.orZero(context.configuration().getIdleTimeout()) / TOUCHES_PER_TIMEOUT);
    constant = answers(context.configuration(), policy);
    var factory = context.configuration().getExpiryPolicyFactory();
    context.onReconfigure(
        () -> {
          // A live lifetime replaces only JCache's own policies, and only with another of them.
          RedCacheConfiguration<K, ?> next = context.configuration();
          boolean same = next.getExpiryPolicyFactory().equals(factory);
          constant = answers(next, same ? policy : next.getExpiryPolicyFactory().create());
        });
  }

  /** Whether a read is known never to move a deadline. */
  public boolean ignoresReads() {
    Answers known = constant;
    return known != null && known.access() == KEEP;
  }

  /**
   * Tells the policy of a read, and moves the deadline of a live entry if it says so.
   *
   * @return whether reads extend this entry, which is then never early and never stale
   */
  public boolean access(K key, Entry entry, long now) {
    Answers known = constant;
    long length = known != null ? known.access() : ask(policy::getExpiryForAccess, KEEP);
    if (length == KEEP) {
      return false;
    }
    if (entry.isLive(now)) {
      extend(key, entry, now, length);
    }
    return true;
  }

  boolean alwaysExtendsOnRead() {
    Answers known = constant;
    return known != null && known.access() != KEEP;
  }

  /** Whether an update is known to give the same deadline as a creation. */
  boolean treatsWritesAlike() {
    Answers known = constant;
    return known != null && known.treatWritesAlike();
  }

  /** Whether a creation is known to be stored, and an update to leave the deadline. */
  boolean keepsDeadlines() {
    Answers known = constant;
    return known != null && known.creation() > 0 && known.update() == KEEP;
  }

  boolean isConstant() {
    return constant != null;
  }

  long forCreation() {
    Answers known = constant;
    return known != null
        ? known.creation()
        : ask(
            () ->
                Objects.requireNonNull(
                    policy.getExpiryForCreation(), "getExpiryForCreation returned null"),
            LIFETIME_IF_POLICY_FAILS);
  }

  long forUpdate() {
    Answers known = constant;
    return known != null ? known.update() : ask(policy::getExpiryForUpdate, KEEP);
  }

  /** A capped entry keeps its start, which is its last write, and grows longer instead. */
  private void extend(K key, Entry entry, long now, long idle) {
    long cap = entry.lifetime().cap();
    long start = cap == Nanos.FOREVER ? now : entry.start();
    long length = Math.min(cap, Nanos.plus(now - start, idle));
    long moved = Nanos.plus(start, length) - entry.keptUntil();
    if (moved < 0 || moved >= grain) {
      Lifetime next = Lifetime.capped(length, cap);
      Lifetime shared = next.equals(entry.lifetime()) ? entry.lifetime() : next;
      context.store().touch(key, entry, entry.withTimes(start, shared, entry.loadNanos()));
    }
  }

  /** Null for a policy that must be asked each time. */
  static @Nullable Answers answers(RedCacheConfiguration<?, ?> configuration, ExpiryPolicy policy) {
    if (configuration.getIdleTimeout().isPresent()) {
      // A write gives the longest that the entry may live. Spans makes that the cap of its timeout.
      long cap = configuration.getTimeToLive().map(Nanos::of).orElse(Nanos.FOREVER);
      return new Answers(cap, cap, Nanos.orZero(configuration.getIdleTimeout()));
    }
    if (!BUILT_IN.contains(policy.getClass()) || policy.getExpiryForCreation() == null) {
      return null;
    }
    long creation = nanos(policy.getExpiryForCreation(), LIFETIME_IF_POLICY_FAILS);
    // A value with no lifetime of its own must not inherit that of the one before it.
    long update = nanos(policy.getExpiryForUpdate(), creation == Nanos.FOREVER ? creation : KEEP);
    return new Answers(creation, update, nanos(policy.getExpiryForAccess(), KEEP));
  }

  private long ask(Supplier<@Nullable Duration> question, long otherwise) {
    try {
      return nanos(question.get(), otherwise);
    } catch (Throwable e) {
      Thrown.keepInterrupt(e);
      String outcome = otherwise == KEEP ? "keeps its deadline" : "lives for one minute";
      context.warn("the expiry policy failed, so the entry " + outcome, e);
      return otherwise;
    }
  }

  private static long nanos(@Nullable Duration duration, long otherwise) {
    if (duration == null) {
      return otherwise;
    }
    return duration.isEternal()
        ? Nanos.FOREVER
        : duration.getTimeUnit().toNanos(duration.getDurationAmount());
  }
}
