package io.redcache.internal.expiry;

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

  private static final Set<Class<?>> BUILT_IN =
      Set.of(
          EternalExpiryPolicy.class,
          CreatedExpiryPolicy.class,
          ModifiedExpiryPolicy.class,
          AccessedExpiryPolicy.class,
          TouchedExpiryPolicy.class);

  private record Answers(long creation, long update, long access) {}

  private final CacheContext<K, ?> context;
  private final ExpiryPolicy policy;
  private final @Nullable Answers constant;

  public Expiry(CacheContext<K, ?> context, ExpiryPolicy policy) {
    this.context = context;
    this.policy = policy;
    constant =
        BUILT_IN.contains(policy.getClass()) && policy.getExpiryForCreation() != null
            ? new Answers(
                nanos(policy.getExpiryForCreation(), LIFETIME_IF_POLICY_FAILS),
                // A value with no lifetime of its own must not inherit that of the one before it.
                nanos(
                    policy.getExpiryForUpdate(),
                    policy.getExpiryForCreation().isEternal() ? Nanos.FOREVER : KEEP),
                nanos(policy.getExpiryForAccess(), KEEP))
            : null;
  }

  /** Whether a read is known never to move a deadline. */
  public boolean ignoresReads() {
    return constant != null && constant.access() == KEEP;
  }

  /**
   * Tells the policy of a read, and moves the deadline of a live entry if it says so.
   *
   * @return whether reads extend this entry, which is then never early and never stale
   */
  public boolean access(K key, Entry entry, long now) {
    long length = constant != null ? constant.access() : ask(policy::getExpiryForAccess, KEEP);
    if (length == KEEP) {
      return false;
    }
    if (entry.isLive(now)) {
      long moved = Nanos.plus(now, length) - entry.keptUntil();
      if (moved < 0 || moved >= TOUCH_GRAIN) {
        Lifetime exact = Lifetime.exactly(length);
        Lifetime shared = exact.equals(entry.lifetime()) ? entry.lifetime() : exact;
        context.store().touch(key, entry, entry.withTimes(now, shared, entry.loadNanos()));
      }
    }
    return true;
  }

  boolean alwaysExtendsOnRead() {
    return constant != null && constant.access() != KEEP;
  }

  /** Whether an update is known to give the same deadline as a creation. */
  boolean treatsWritesAlike() {
    return constant != null && constant.creation() > 0 && constant.update() == constant.creation();
  }

  /** Whether a creation is known to be stored, and an update to leave the deadline. */
  boolean keepsDeadlines() {
    return constant != null && constant.creation() > 0 && constant.update() == KEEP;
  }

  boolean isConstant() {
    return constant != null;
  }

  long forCreation() {
    return constant != null
        ? constant.creation()
        : ask(
            () ->
                Objects.requireNonNull(
                    policy.getExpiryForCreation(), "getExpiryForCreation returned null"),
            LIFETIME_IF_POLICY_FAILS);
  }

  long forUpdate() {
    return constant != null ? constant.update() : ask(policy::getExpiryForUpdate, KEEP);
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
