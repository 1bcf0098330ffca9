package io.redcache.hazelcast.internal.member;

import static java.util.Objects.requireNonNull;

import com.hazelcast.nio.ObjectDataInput;
import com.hazelcast.nio.ObjectDataOutput;
import io.redcache.internal.store.Written.Status;
import io.redcache.remote.internal.format.Key;
import io.redcache.remote.internal.server.Retiming;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes touches in the entry map, and answers only for those that it cannot make. */
public final class RetimeStep extends Step<Retiming> {
  private static final long serialVersionUID = 1L;

  public RetimeStep() {}

  public RetimeStep(Setting setting, Map<Key, Retiming> arguments) {
    super(setting, arguments);
  }

  @Override
  byte @Nullable [] run(Cell cell) {
    Retiming retiming = cell.argument();
    byte[] stored = Stored.bytes(cell.value());
    if (cell.isLocked()) {
      return StepResult.of(Status.LOCKED);
    }
    if (stored == null || !retiming.accepts(stored)) {
      return new StepResult(Status.REFUSED, stored, null).encode();
    }
    cell.set(retiming.resultOver(stored), retiming.keptUntil());
    return null;
  }

  @Override
  void write(ObjectDataOutput out, Retiming argument) throws IOException {
    out.writeByteArray(argument.expected());
    out.writeByteArray(argument.header());
    out.writeLong(argument.keptUntil());
  }

  @Override
  Retiming read(ObjectDataInput in) throws IOException {
    return new Retiming(
        requireNonNull(in.readByteArray()), requireNonNull(in.readByteArray()), in.readLong());
  }
}
