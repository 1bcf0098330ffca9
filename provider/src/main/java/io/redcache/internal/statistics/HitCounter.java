package io.redcache.internal.statistics;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * An exact count of hits. An atomic increment costs about as much as the hit, so a thread counts in
 * a cell that nobody else writes. One whose slot is taken counts atomically, and the slots of ended
 * threads are freed whenever the count is read.
 */
final class HitCounter {
  static final int SLOTS = 128;

  /** The count is the middle of an array, so that it shares its cache line with nothing. */
  private static final int COUNT = 7;

  private static final VarHandle ELEMENT = MethodHandles.arrayElementVarHandle(long[].class);

  /** The reference is weak, or a cache would keep a finished thread and its class loader. */
  private static final class Cell extends WeakReference<Thread> {
    final long[] line = new long[2 * COUNT + 1];

    Cell(Thread owner) {
      super(owner);
    }

    long count() {
      return (long) ELEMENT.getOpaque(line, COUNT);
    }

    boolean isAbandoned() {
      Thread owner = get();
      return owner == null || !owner.isAlive();
    }
  }

  private final AtomicReferenceArray<@Nullable Cell> cells = new AtomicReferenceArray<>(SLOTS);
  private final LongAdder shared = new LongAdder();

  /** Only its owner may write a cell, so a reset subtracts. */
  private long forgotten;

  void increment() {
    Thread thread = Thread.currentThread();
    int slot = (int) thread.getId() & (SLOTS - 1);
    Cell cell = cells.getPlain(slot);
    if (cell != null && cell.refersTo(thread)) {
      ELEMENT.setOpaque(cell.line, COUNT, cell.line[COUNT] + 1);
      return;
    }
    if (cell == null) {
      cells.compareAndSet(slot, null, new Cell(thread));
    }
    shared.increment();
  }

  synchronized long sum() {
    long owned = 0;
    for (int slot = 0; slot < SLOTS; slot++) {
      Cell cell = cells.get(slot);
      if (cell != null && cell.isAbandoned()) {
        shared.add(cell.count());
        cells.set(slot, null);
      } else if (cell != null) {
        owned += cell.count();
      }
    }
    return owned + shared.sum() - forgotten;
  }

  synchronized void reset() {
    forgotten += sum();
  }
}
