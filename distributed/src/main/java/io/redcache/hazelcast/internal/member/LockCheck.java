package io.redcache.hazelcast.internal.member;

import com.hazelcast.core.ReadOnly;
import com.hazelcast.map.EntryProcessor;
import com.hazelcast.nio.ObjectDataInput;
import com.hazelcast.nio.ObjectDataOutput;
import com.hazelcast.nio.serialization.DataSerializable;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Answers for the keys that are locked, and changes nothing. */
public final class LockCheck
    implements EntryProcessor<byte[], Object, @Nullable Boolean>, ReadOnly, DataSerializable {
  private static final long serialVersionUID = 1L;

  public LockCheck() {}

  @Override
  public @Nullable Boolean process(Map.Entry<byte[], Object> entry) {
    return Records.isLocked(entry) ? true : null;
  }

  @Override
  public @Nullable EntryProcessor<byte[], Object, @Nullable Boolean> getBackupProcessor() {
    return null;
  }

  @Override
  public void writeData(ObjectDataOutput out) {}

  @Override
  public void readData(ObjectDataInput in) {}
}
