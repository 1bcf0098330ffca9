package io.redcache.hazelcast.internal.member;

import static java.util.Objects.requireNonNull;

import com.hazelcast.nio.ObjectDataInput;
import com.hazelcast.nio.ObjectDataOutput;
import io.redcache.internal.store.Written.Status;
import io.redcache.remote.internal.format.Envelope;
import io.redcache.remote.internal.format.Key;
import io.redcache.remote.internal.format.LeaseRecord;
import io.redcache.remote.internal.server.Change;
import io.redcache.remote.internal.server.Change.Requires;
import java.io.IOException;
import java.util.Map;

/**
 * Makes changes to the entry map. An answer carries the text of a lease record that has ended,
 * which the caller must then delete. It is {@code LOCKED} too for a removal that needs the key's
 * lock.
 */
public final class WriteStep extends Step<WriteStep.Order> {
  private static final long serialVersionUID = 1L;

  public WriteStep() {}

  public WriteStep(Setting setting, Map<Key, WriteStep.Order> arguments) {
    super(setting, arguments);
  }

  /**
   * One key's change.
   *
   * @param queued whether it was sent in a way that waits for the key's lock, unless it holds that
   */
  public record Order(Change change, boolean queued) {}

  @Override
  byte[] run(Cell cell) {
    Change change = cell.argument().change();
    byte[] stored = Stored.bytes(cell.value());
    long token = Envelope.tokenOf(stored);
    Object record = cell.valueInOtherMap();
    LeaseRecord lease = Stored.lease(record, token, now());
    String text = record instanceof String string ? string : null;
    String ended = lease == null ? text : null;
    if (change.isShownBy(stored)) {
      return new StepResult(change.madeUnseen().status(), null, ended)
          .encode(); // Hazelcast sent it again.
    }
    if (!cell.argument().queued() && cell.isLocked()) {
      return StepResult.of(Status.LOCKED);
    }
    if (!change.accepts(stored, lease)) {
      return new StepResult(Status.REFUSED, stored, ended).encode();
    }
    byte[] result = change.resultOver(stored);
    if (result != null) {
      cell.set(
          result,
          change.keepsLifetime()
              ? requireNonNull(Envelope.orNull(result)).keptUntil()
              : change.keptUntil());
    } else if (record != null || Stored.hasExpired(stored, change.now())) {
      return StepResult.of(Status.LOCKED);
    } else if (stored != null) {
      cell.remove();
    }
    return new StepResult(change.madeOver(stored).status(), null, text).encode();
  }

  @Override
  void write(ObjectDataOutput out, WriteStep.Order argument) throws IOException {
    Change change = argument.change();
    out.writeString(change.requires().name());
    out.writeLong(change.operand());
    out.writeByteArray(change.payload());
    out.writeByteArray(change.next());
    out.writeBoolean(change.keepsLifetime());
    out.writeLong(change.now());
    out.writeLong(change.keptUntil());
    out.writeBoolean(argument.queued());
  }

  @Override
  WriteStep.Order read(ObjectDataInput in) throws IOException {
    return new Order(
        new Change(
            Requires.valueOf(in.readString()),
            in.readLong(),
            in.readByteArray(),
            in.readByteArray(),
            in.readBoolean(),
            in.readLong(),
            in.readLong()),
        in.readBoolean());
  }
}
