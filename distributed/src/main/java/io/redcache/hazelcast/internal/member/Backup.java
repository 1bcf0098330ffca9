package io.redcache.hazelcast.internal.member;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.hazelcast.map.EntryProcessor;
import com.hazelcast.map.ExtendedMapEntry;
import com.hazelcast.nio.ObjectDataInput;
import com.hazelcast.nio.ObjectDataOutput;
import com.hazelcast.nio.serialization.DataSerializable;
import io.redcache.remote.internal.format.Key;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a {@link Step} did to one partition, for its backups to repeat. */
public final class Backup
    implements EntryProcessor<byte[], Object, byte @Nullable []>, DataSerializable {
  private static final long serialVersionUID = 1L;

  /** A value, or null for a removal. */
  private record Result(@Nullable Object value, long ttlMillis) {
    void applyTo(Map.Entry<byte[], Object> entry) {
      Records.remove(entry);
      if (value != null) {
        ((ExtendedMapEntry<byte[], Object>) entry).setValue(value, ttlMillis, MILLISECONDS);
      }
    }
  }

  private final transient Map<Key, Result> results = new HashMap<>();

  public Backup() {}

  /** Changes the owner's entry, and notes the change. */
  void apply(Key key, Map.Entry<byte[], Object> entry, @Nullable Object value, long ttlMillis) {
    Result result = new Result(value, ttlMillis);
    result.applyTo(entry);
    results.put(key, result);
  }

  boolean isEmpty() {
    return results.isEmpty();
  }

  @Override
  public byte @Nullable [] process(Map.Entry<byte[], Object> entry) {
    Result result = results.get(Records.keyOf(entry));
    if (result != null) {
      result.applyTo(entry);
    }
    return null;
  }

  @Override
  public void writeData(ObjectDataOutput out) throws IOException {
    out.writeInt(results.size());
    for (Map.Entry<Key, Result> each : results.entrySet()) {
      out.writeByteArray(each.getKey().bytes());
      out.writeObject(each.getValue().value());
      out.writeLong(each.getValue().ttlMillis());
    }
  }

  @Override
  public void readData(ObjectDataInput in) throws IOException {
    for (int left = in.readInt(); left > 0; left--) {
      results.put(
          new Key(requireNonNull(in.readByteArray())), new Result(in.readObject(), in.readLong()));
    }
  }
}
