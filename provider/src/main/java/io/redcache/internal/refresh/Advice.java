package io.redcache.internal.refresh;

import io.redcache.Protection;
import io.redcache.RedCacheConfiguration;
import io.redcache.internal.context.CacheContext;
import io.redcache.internal.settings.Implied;
import io.redcache.internal.time.Nanos;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Notices when a cache is not helping, and logs the line that would. It sees only misses and puts.
 * Its counts race, since losing one only delays a hint.
 */
public final class Advice {
  private static final long QUIET = 3_600 * Nanos.SECOND;

  /** This many callers that miss one key and then put it are a stampede. */
  private static final int CROWD = 10;

  private static final int UNANSWERED = 20;
  private static final long TIME_TO_ANSWER = 10 * Nanos.SECOND;
  private static final int PLAIN_MISSES = 100;

  /** Each new watch is a write that all threads see, so there are few between two ticks. */
  private static final int WATCHES_PER_TICK = 32;

  private static final int TICKS_FOR_A_CROWD = 40;

  private enum Topic {
    CROWDS,
    UNANSWERED_MISSES,
    IDLE_SETTINGS
  }

  /** The one key whose misses are being counted. In a stampede most misses are of the hot key. */
  private static final class Watch {
    final int hash;
    final AtomicInteger misses = new AtomicInteger(1);
    final AtomicInteger puts = new AtomicInteger();
    int ticks;

    Watch(int hash) {
      this.hash = hash;
    }
  }

  private final CacheContext<?, ?> context;
  private final Map<Topic, Long> quietUntil = new ConcurrentHashMap<>();
  private final AtomicInteger unanswered = new AtomicInteger();
  private final AtomicInteger plainMisses = new AtomicInteger();
  private volatile @Nullable Watch watch;
  private int watchesLeft = WATCHES_PER_TICK;
  private volatile long unansweredSince;

  /** The settings that only a load by the cache uses, until there has been one. */
  private volatile List<String> idleSettings;

  public Advice(CacheContext<?, ?> context) {
    this.context = context;
    idleSettings = loaderSettings(context.configuration());
  }

  /** Hears that the cache has run a load. */
  public void loaded() {
    if (!idleSettings.isEmpty()) {
      idleSettings = List.of();
    }
  }

  void missedUnprotected(Object key) {
    Watch present = watch;
    if (present != null && present.hash == key.hashCode()) {
      if (present.puts.get() == 0) {
        present.misses.incrementAndGet();
      }
    } else if (present == null && watchesLeft > 0) {
      watchesLeft--;
      watch = new Watch(key.hashCode());
      context.alarm().ring();
    }
    countPlainMiss();
  }

  void missedEarly(long now) {
    int count = unanswered.incrementAndGet();
    if (count == 1) {
      unansweredSince = now;
    } else if (count >= UNANSWERED && now - unansweredSince >= TIME_TO_ANSWER) {
      warn(
          Topic.UNANSWERED_MISSES,
          "entries miss early and no put answers. If a miss means something, as for logins, or is answered by putIfAbsent or invoke, add "
              + line("mode=off")
              + ", or use an idle-timeout or mode=busy-lock");
    }
  }

  void released() {
    answered();
  }

  void put(Object key, boolean answersMiss) {
    if (answersMiss) {
      answered();
      countPlainMiss();
    }
    Watch present = watch;
    if (present == null || present.hash != key.hashCode()) {
      return;
    }
    if (present.misses.get() < CROWD) {
      watch = null;
    } else if (present.puts.incrementAndGet() == CROWD) {
      watch = null;
      RedCacheConfiguration<?, ?> full =
          new RedCacheConfiguration<>(context.configuration()).setProtection(Protection.FULL);
      boolean fullHelps = Implied.isFullyProtected(context.name(), full);
      if (!HibernateKeys.isCalling()) {
        warn(
            Topic.CROWDS,
            present.misses
                + " callers missed one key together, and each loaded it. To make them wait for the first, add "
                + line(fullHelps ? "protection=full" : "cold-key-wait=5s"));
      }
    }
  }

  /** Moves on from a key that draws no crowd, or whose crowd never puts. */
  void tick() {
    if (watchesLeft != WATCHES_PER_TICK) {
      watchesLeft = WATCHES_PER_TICK;
    }
    Watch present = watch;
    if (present != null && ++present.ticks > (present.misses.get() > 1 ? TICKS_FOR_A_CROWD : 1)) {
      watch = null;
    } else if (present != null) {
      context.alarm().ring();
    }
  }

  private void answered() {
    if (unanswered.get() != 0) {
      unanswered.set(0);
    }
  }

  private void countPlainMiss() {
    List<String> idle = idleSettings;
    if (!idle.isEmpty() && plainMisses.incrementAndGet() == PLAIN_MISSES) {
      warn(
          Topic.IDLE_SETTINGS,
          "its callers load for themselves, so "
              + String.join(" and ", idle)
              + " can do nothing. Read with get(key, loader) or read-through, or in Spring add sync = true to @Cacheable");
    }
  }

  private String line(String setting) {
    return "redcache.caches." + context.name() + "." + setting;
  }

  private void warn(Topic topic, String message) {
    long now = context.store().now();
    Long until = quietUntil.get(topic);
    if (until == null
        ? quietUntil.putIfAbsent(topic, now + QUIET) == null
        : now >= until && quietUntil.replace(topic, until, now + QUIET)) {
      context.warn(message, null);
    }
  }

  private static List<String> loaderSettings(RedCacheConfiguration<?, ?> configuration) {
    List<String> set = new ArrayList<>();
    if (configuration.isBackgroundRefresh()) {
      set.add("background-refresh");
    }
    configuration.getSoftTimeout().ifPresent(unused -> set.add("soft-timeout"));
    configuration.getHardTimeout().ifPresent(unused -> set.add("hard-timeout"));
    if (Nanos.orZero(configuration.getNegativeTimeToLive()) > 0) {
      set.add("negative-ttl");
    }
    return set;
  }
}
