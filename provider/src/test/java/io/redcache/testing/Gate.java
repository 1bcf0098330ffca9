package io.redcache.testing;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.CompletableFuture;

/** Stops threads at a chosen point, so that a test can stage a race. */
public final class Gate {
  private final CompletableFuture<Thread> arrived = new CompletableFuture<>();
  private final CompletableFuture<Boolean> opened = new CompletableFuture<>();

  /** Waits for the gate to open, as blocking I/O does: an interrupt is kept but not obeyed. */
  public void pass() {
    arrived.complete(Thread.currentThread());
    opened.orTimeout(2 * Await.PATIENCE_SECONDS, SECONDS).join();
  }

  /** Returns the first thread to arrive, once it has. */
  public Thread awaitArrival() {
    return arrived.orTimeout(Await.PATIENCE_SECONDS, SECONDS).join();
  }

  public void open() {
    opened.complete(true);
  }
}
