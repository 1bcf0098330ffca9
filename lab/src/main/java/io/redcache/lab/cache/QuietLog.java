package io.redcache.lab.cache;

import java.util.logging.Level;
import java.util.logging.Logger;

/** For programs that make loads fail on purpose, each of which the provider would log. */
public final class QuietLog {
  /** Held here, because a logger that is collected forgets its level. */
  private static final Logger PROVIDER = Logger.getLogger("io.redcache");

  private QuietLog() {}

  /** Drops the provider's warnings from now on. */
  public static void dropWarnings() {
    PROVIDER.setLevel(Level.SEVERE);
  }
}
