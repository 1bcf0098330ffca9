package io.redcache.internal.expiry;

import io.redcache.internal.store.Entry;
import io.redcache.internal.time.Nanos;
import org.jspecify.annotations.Nullable;

/**
 * The arithmetic of {@code ADAPTIVE}.
 *
 * <p>XFetch (Vattani, Chierichetti and Lowenstein, VLDB 2015) misses with probability {@code
 * exp(-remaining / scale)}, where the scale is the load time times a constant. At r reads a second
 * the first miss then comes about {@code scale * ln(r * scale)} before expiry, so the lead grows
 * with the load time and with the traffic. Here feedback takes the place of the constant.
 */
final class AdaptiveWindow {
  /** Beyond ten scales the probability is under 1 in 20,000, and reads keep to the short path. */
  private static final int SCALES_PER_WINDOW = 10;

  /**
   * However fast the load, the window is a twentieth of the lifetime. A narrower one would save
   * little, and would often pass with no read in it, or within one pause of the JVM. Entries with
   * fast loads also get equal lifetimes, which they share.
   */
  private static final int MOST_SCALES_PER_LIFETIME = 20 * SCALES_PER_WINDOW;

  private static final double WIDEN = 2;
  private static final double NARROW = 0.9;

  /** A refresh that begins with this share of its window left had time to spare. */
  private static final double AMPLE_LEAD = 0.4;

  /** A window takes more than half a lifetime only to fit the load, with this margin. */
  private static final double LOAD_MARGIN = 1.25;

  private static final double MAX_SHARE = 0.9;

  private AdaptiveWindow() {}

  /** The scale of a new lifetime, or zero while the key's load time is unknown. */
  static long scale(
      @Nullable Entry previous, @Nullable Attempt attempt, long load, long length, long now) {
    if (load == 0) {
      return 0;
    }
    long scale = previous == null ? 0 : previous.lifetime().scale();
    if (scale == 0) {
      // Nothing is known of the read rate yet, and too wide costs less than too narrow.
      scale = Nanos.times(load, WIDEN);
    } else if (previous != null && attempt != null) {
      if (attempt.isLate(now)) {
        scale = Nanos.times(scale, WIDEN);
      } else if (previous.expiresAt() - attempt.at() > AMPLE_LEAD * previous.lifetime().window()) {
        scale = Nanos.times(scale, NARROW);
      }
    }
    return Math.min(length, Math.max(scale, Math.max(load, length / MOST_SCALES_PER_LIFETIME)));
  }

  static long window(long scale, long load, long length) {
    long fitsLoad = Math.min(Nanos.times(length, MAX_SHARE), Nanos.times(load, LOAD_MARGIN));
    return Math.min(Nanos.times(scale, SCALES_PER_WINDOW), Math.max(length / 2, fitsLoad));
  }
}
