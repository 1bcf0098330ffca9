package io.redcache.hazelcast.internal.member;

import static java.util.Objects.requireNonNull;

import com.hazelcast.nio.ObjectDataInput;
import com.hazelcast.nio.ObjectDataOutput;
import io.redcache.remote.internal.format.Key;
import io.redcache.remote.internal.format.LeaseRecord;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Deletes records from the lease map, each unless it has been replaced. It gives no answers. */
public final class DropLeaseStep extends Step<String> {
  private static final long serialVersionUID = 1L;

  public DropLeaseStep() {}

  public DropLeaseStep(Setting setting, Map<Key, String> arguments) {
    super(setting, arguments);
  }

  @Override
  byte @Nullable [] run(Cell cell) {
    LeaseRecord ended = LeaseRecord.decode(cell.argument());
    Object value = cell.value();
    LeaseRecord current = LeaseRecord.decode(value);
    // A heartbeat of release 1.0.0 may have changed the text, and left the lease as ended as it
    // was.
    if (cell.argument().equals(value)
        || (ended != null && current != null && ended.lease().equals(current.lease()))) {
      cell.remove();
    }
    return null;
  }

  @Override
  void write(ObjectDataOutput out, String argument) throws IOException {
    out.writeString(argument);
  }

  @Override
  String read(ObjectDataInput in) throws IOException {
    return requireNonNull(in.readString());
  }
}
