package io.redcache.hazelcast.internal.member;

import com.hazelcast.nio.ObjectDataInput;
import com.hazelcast.nio.ObjectDataOutput;
import io.redcache.internal.store.Written.Status;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Removes every entry, and answers {@code LOCKED} for those that need the key's lock. One with a
 * lease record does, since its removal could revive the lease. If it counts, it answers {@code
 * OVER_LIVE} for each live one.
 */
public final class SweepStep extends Step<Boolean> {
  private static final long serialVersionUID = 1L;

  public SweepStep() {}

  public SweepStep(Setting setting, boolean counts) {
    super(setting, counts);
  }

  @Override
  byte @Nullable [] run(Cell cell) {
    byte[] stored = Stored.bytes(cell.value());
    if (cell.isLocked() || cell.valueInOtherMap() != null || Stored.hasExpired(stored, now())) {
      return StepResult.of(Status.LOCKED);
    }
    cell.remove();
    return cell.argument() && Stored.isLive(stored, now()) ? StepResult.of(Status.OVER_LIVE) : null;
  }

  @Override
  void write(ObjectDataOutput out, Boolean argument) throws IOException {
    out.writeBoolean(argument);
  }

  @Override
  Boolean read(ObjectDataInput in) throws IOException {
    return in.readBoolean();
  }
}
