package io.redcache.hazelcast.internal.member;

import com.hazelcast.nio.ObjectDataInput;
import com.hazelcast.nio.ObjectDataOutput;
import io.redcache.internal.store.Written.Status;
import io.redcache.remote.internal.format.Envelope;
import io.redcache.remote.internal.format.Key;
import io.redcache.remote.internal.format.LeaseRecord;
import io.redcache.remote.internal.server.LeaseSwap;
import io.redcache.remote.internal.server.LeaseSwap.Kind;
import java.io.IOException;
import java.util.Map;

/** Makes swaps in the lease map. It is safe to repeat. */
public final class LeaseStep extends Step<LeaseSwap> {
  private static final long serialVersionUID = 1L;

  public LeaseStep() {}

  public LeaseStep(Setting setting, Map<Key, LeaseSwap> arguments) {
    super(setting, arguments);
  }

  /** What an answer of this step means. */
  public static LeaseSwap.Result resultOf(StepResult answer) {
    return new LeaseSwap.Result(
        answer.status() != Status.REFUSED, LeaseRecord.decode(answer.lease()), answer.entry());
  }

  @Override
  byte[] run(Cell cell) {
    LeaseSwap swap = cell.argument();
    byte[] stored = Stored.bytes(cell.valueInOtherMap());
    byte[] shown = swap.kind() == Kind.ELECTION ? stored : null;
    long token = Envelope.tokenOf(stored);
    Object record = cell.value();
    LeaseRecord current = Stored.lease(record, token, now());
    if (!swap.accepts(token, current) && !Stored.isResultOf(swap, current)) {
      if (record != null && current == null) {
        cell.remove(); // It has ended, and would count again if the entry were evicted.
      }
      return new StepResult(Status.REFUSED, shown, current == null ? null : current.toText())
          .encode();
    }
    String next = Stored.text(swap, token);
    if (next != null) {
      cell.set(next, swap.keptUntil());
    } else if (record != null) {
      cell.remove();
    }
    return new StepResult(Status.OVER_NOTHING, shown, next).encode();
  }

  @Override
  void write(ObjectDataOutput out, LeaseSwap argument) throws IOException {
    out.writeString(argument.kind().name());
    out.writeLong(argument.token());
    out.writeObject(argument.expectedId());
    out.writeByteArray(argument.next() == null ? null : argument.next().encode());
    out.writeLong(argument.keptUntil());
  }

  @Override
  LeaseSwap read(ObjectDataInput in) throws IOException {
    Kind kind = Kind.valueOf(in.readString());
    long token = in.readLong();
    Long expectedId = in.readObject();
    byte[] next = in.readByteArray();
    return new LeaseSwap(
        kind, token, expectedId, next == null ? null : LeaseRecord.fromBytes(next), in.readLong());
  }
}
