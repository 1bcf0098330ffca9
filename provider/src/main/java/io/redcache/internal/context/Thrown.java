package io.redcache.internal.context;

/**
 * What user code throws. That may be an error, or a checked exception from a language that does not
 * check them, so code that must go on afterwards catches {@link Throwable}.
 */
public final class Thrown {
  private Thrown() {}

  /** Interrupts this thread again if the failure, which will not be rethrown, took its flag. */
  public static void keepInterrupt(Throwable thrown) {
    if (thrown instanceof InterruptedException) {
      Thread.currentThread().interrupt();
    }
  }
}
