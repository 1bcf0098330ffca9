package io.redcache.lab.scenario;

import java.time.Duration;
import java.util.function.LongPredicate;
import java.util.function.LongUnaryOperator;

/**
 * The readers and the backend of a simulation. Times are nanoseconds since the keys were written.
 *
 * @param keys keys that are written within the first second, and then read equally often
 * @param rate reads a second
 * @param ttl their lifetime
 * @param length how long reads arrive for
 * @param loadTime how long a load takes, by when it starts
 * @param down whether a load fails, by when it starts
 */
record World(
    int keys,
    int rate,
    Duration ttl,
    Duration length,
    LongUnaryOperator loadTime,
    LongPredicate down) {

  /** {@return a world whose backend always answers in the same time} */
  static World steady(int keys, int rate, Duration ttl, Duration load, int lifetimes) {
    long nanos = load.toNanos();
    // The extra half lifetime lets the last refresh finish.
    Duration length = ttl.plus(load.multipliedBy(2)).multipliedBy(lifetimes).plus(ttl.dividedBy(2));
    return new World(keys, rate, ttl, length, time -> nanos, time -> false);
  }

  /** {@return this world, with loads that take another time from some moment on} */
  World slowingTo(Duration load, Duration from) {
    long nanos = load.toNanos();
    long start = from.toNanos();
    return new World(
        keys, rate, ttl, length, time -> time < start ? loadTime.applyAsLong(time) : nanos, down);
  }

  /** {@return this world, with loads that fail for a while} */
  World withOutage(Duration from, Duration lasting) {
    long start = from.toNanos();
    long end = from.plus(lasting).toNanos();
    return new World(keys, rate, ttl, length, loadTime, time -> time >= start && time < end);
  }
}
