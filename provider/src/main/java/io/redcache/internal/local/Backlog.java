package io.redcache.internal.local;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Changed nodes that wait to be recorded, in one batch for each group of threads. The thread that
 * fills a batch hands it over.
 */
final class Backlog {
  private static final int STRIPES =
      Math.min(64, 4 * Integer.highestOneBit(Runtime.getRuntime().availableProcessors()));

  private static final int LONGEST_BATCH = 64;

  /** All batches together hold at most this fraction of the size limit. */
  private static final int LIMIT_DIVISOR = 64;

  private final Batch[] batches = new Batch[STRIPES];
  private final int length;
  private final Consumer<List<Node>> recorder;

  private Backlog(int length, Consumer<List<Node>> recorder) {
    this.length = length;
    this.recorder = recorder;
    Arrays.setAll(batches, stripe -> new Batch());
  }

  /** Returns null if the limit is too small to leave room for batches. */
  static @Nullable Backlog within(long limit, Consumer<List<Node>> recorder) {
    long length = Math.min(LONGEST_BATCH, limit / LIMIT_DIVISOR / STRIPES);
    return length < 2 ? null : new Backlog((int) length, recorder);
  }

  /** Returns false if this has been closed. */
  boolean add(Node node) {
    return batches[(int) Thread.currentThread().getId() & (STRIPES - 1)].add(node);
  }

  void flush() {
    for (Batch batch : batches) {
      batch.flush();
    }
  }

  /** Flushes for the last time. */
  void close() {
    for (Batch batch : batches) {
      batch.close();
    }
  }

  private final class Batch {
    private final List<Node> nodes = new ArrayList<>(LONGEST_BATCH);
    private boolean closed;

    synchronized boolean add(Node node) {
      // A miss and the put that answers it report the same node.
      if (!closed && (nodes.isEmpty() || nodes.get(nodes.size() - 1) != node)) {
        if (nodes.size() == length) {
          flush();
        }
        nodes.add(node);
      }
      return !closed;
    }

    synchronized void flush() {
      if (!nodes.isEmpty()) {
        recorder.accept(nodes);
        nodes.clear();
      }
    }

    synchronized void close() {
      closed = true;
      flush();
    }
  }
}
