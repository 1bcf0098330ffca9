package io.redcache.lab.cli;

/** A request that a program refuses. Its message is all that the user needs to see. */
public final class UsageException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Creates one whose message names the cause and the remedy. */
  public UsageException(String message) {
    super(message);
  }
}
