package io.redcache;

import java.io.Serializable;

/**
 * The clock that lifetimes and leases are measured on. Replace it to test expiry without sleeping:
 *
 * <pre>{@code
 * AtomicLong nanos = new AtomicLong();
 * configuration.setTimeSource(nanos::get);
 * }</pre>
 *
 * <p>Settings that bound how long a thread blocks, such as the timeouts, always use real time.
 */
@FunctionalInterface
public interface TimeSource extends Serializable {
  /**
   * Reads the clock. Any thread may call this.
   *
   * @return nanoseconds since a fixed origin, never less than an earlier reading
   */
  long nanoTime();
}
