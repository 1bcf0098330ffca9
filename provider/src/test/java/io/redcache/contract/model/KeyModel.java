package io.redcache.contract.model;

import static io.redcache.RefreshMode.ADAPTIVE;
import static io.redcache.RefreshMode.BUSY_LOCK;
import static io.redcache.RefreshMode.CLASSIC_RED;
import static io.redcache.RefreshMode.OFF;
import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Values.NEW;
import static io.redcache.testing.Values.WRITTEN;
import static javax.cache.event.EventType.CREATED;
import static javax.cache.event.EventType.EXPIRED;
import static javax.cache.event.EventType.REMOVED;
import static javax.cache.event.EventType.UPDATED;

import io.redcache.RefreshMode;
import io.redcache.testing.FakeClock;
import io.redcache.testing.Operation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import javax.cache.event.EventType;
import org.jspecify.annotations.Nullable;

/**
 * What the specification and the refresh rules say of one key, for callers that take turns. Time is
 * in seconds. It is written to be read, and shares nothing with the provider.
 */
final class KeyModel {
  static final int LIFETIME = 100;
  static final int LEASE = 7;

  /** What restarts a lifetime, besides creation. */
  enum Restart {
    NOTHING,
    UPDATE,
    ACCESS
  }

  /** What a read did. */
  record Answer(@Nullable String value, boolean loaded, boolean failed) {}

  final List<EventType> events = new ArrayList<>();
  private final RefreshMode mode;
  private final Restart restart;
  private final int maxStale;
  private final FakeClock clock;
  private final Set<Integer> rechecking = new HashSet<>();
  private @Nullable String value;
  private double expiry;
  private boolean missedEarly;
  private double leaseEnd;
  private int failures;

  KeyModel(RefreshMode mode, Restart restart, int maxStale, FakeClock clock) {
    this.mode = restart == Restart.ACCESS ? OFF : mode;
    this.restart = restart;
    this.maxStale = this.mode == OFF ? 0 : maxStale;
    this.clock = clock;
  }

  @Nullable String live() {
    return now() < expiry ? value : null;
  }

  /**
   * A plain read.
   *
   * @param missed what the cache did, which the model follows only where the rules leave a choice
   */
  @Nullable String get(int caller, double draw, boolean missed) {
    boolean recheck = rechecking.remove(caller);
    if (servable() == null || recheck) {
      return null;
    }
    boolean unelected = mode == CLASSIC_RED && live() != null;
    if (!isDue(draw, missed) || (!unelected && now() < leaseEnd)) {
      return hit();
    }
    missedEarly |= live() != null;
    if (!unelected) {
      leaseEnd = now() + LEASE;
    }
    rechecking.add(caller);
    return null;
  }

  Answer load(int caller, Step.Outcome outcome, double draw, boolean missed) {
    rechecking.remove(caller);
    if (servable() != null && (!isDue(draw, missed) || now() < leaseEnd)) {
      return new Answer(hit(), false, false);
    }
    missedEarly |= live() != null;
    switch (outcome) {
      case VALUE -> write(NEW, true);
      case NOTHING -> remove();
      case FAILURE -> leaseEnd = now() + Math.min(30, Math.scalb(0.25, failures++));
    }
    return new Answer(servable(), true, outcome == Step.Outcome.FAILURE && servable() == null);
  }

  void put(String next) {
    write(next, missedEarly);
  }

  @Nullable Object apply(int caller, Operation operation) {
    String live = live();
    if (operation != Operation.ITERATE || live != null) {
      rechecking.remove(caller);
    }
    if (operation == Operation.PUT || operation == Operation.PUT_ALL) {
      put(WRITTEN);
    } else if (operation.writesGiven(live)) {
      write(WRITTEN, false);
    } else if (operation == Operation.CLEAR) {
      forget();
    } else if (operation.removesGiven(live)) {
      remove();
    } else if (live != null && isAnAccess(operation)) {
      hit();
    }
    return operation.resultGiven(live);
  }

  void remove() {
    if (value != null) {
      events.add(live() == null ? EXPIRED : REMOVED);
    }
    forget();
  }

  private static boolean isAnAccess(Operation operation) {
    return switch (operation) {
      case ITERATE, INVOKE_GET, REPLACE_IF_OLD, REMOVE_IF_OLD -> true;
      default -> false;
    };
  }

  private boolean isDue(double draw, boolean missed) {
    double age = 1 - (expiry - now()) / LIFETIME;
    return now() >= expiry
        || switch (mode) {
          case RED, CLASSIC_RED -> draw < (age - 0.75) / 0.25;
          case ADAPTIVE -> missed;
          case BUSY_LOCK, OFF -> false;
        };
  }

  private @Nullable String hit() {
    if (restart == Restart.ACCESS) {
      expiry = now() + LIFETIME;
    }
    return value;
  }

  private void write(String next, boolean renews) {
    boolean creates = live() == null;
    if (creates) {
      remove();
    }
    events.add(creates ? CREATED : UPDATED);
    if (creates || renews || restart == Restart.UPDATE) {
      expiry = now() + LIFETIME;
      missedEarly = false;
    }
    forget();
    value = next;
  }

  private void forget() {
    value = null;
    leaseEnd = 0;
    failures = 0;
    rechecking.clear();
  }

  private @Nullable String servable() {
    return now() < expiry + maxStale ? value : null;
  }

  private double now() {
    return clock.seconds();
  }
}
