package io.redcache.hazelcast.testing;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** A {@link Tap} that runs an action between two of a node's requests. */
public final class Interlude implements Consumer<String> {
  private final AtomicInteger requestsLeft = new AtomicInteger();
  private volatile Runnable action = () -> {};
  private volatile boolean hasRun;

  /** Runs the action before a request, counted from 1 for the next. */
  public void before(int request, Runnable action) {
    this.action = action;
    requestsLeft.set(request);
  }

  public boolean hasRun() {
    return hasRun;
  }

  @Override
  public void accept(String request) {
    if (requestsLeft.decrementAndGet() == 0) {
      action.run();
      hasRun = true;
    }
  }
}
