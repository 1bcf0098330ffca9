package io.redcache.hazelcast.internal.member;

import com.hazelcast.instance.impl.Node;
import com.hazelcast.internal.serialization.Data;
import com.hazelcast.internal.serialization.impl.SerializationConstants;
import com.hazelcast.map.LockAware;
import com.hazelcast.map.impl.LazyMapEntry;
import com.hazelcast.map.impl.MapService;
import com.hazelcast.map.impl.MapServiceContext;
import com.hazelcast.map.impl.recordstore.RecordStore;
import io.redcache.remote.internal.format.Key;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads a member's records, on their partition's thread. This is all that the steps use of
 * Hazelcast's private classes. Its public ones would deserialize a foreign key or value, and could
 * block the partition on a call to another map.
 */
record Records(Node node) {
  /** Stands for whatever is neither bytes nor text. */
  private static final Object FOREIGN = new Object();

  /** Whether this version of Hazelcast has the methods that are called here. */
  static boolean areReadable() {
    try {
      return MapServiceContext.class
                  .getMethod("getExistingRecordStore", int.class, String.class)
                  .getReturnType()
              == RecordStore.class
          && RecordStore.class
                  .getMethod("getRecordOrNull", Data.class, boolean.class)
                  .getReturnType()
              == com.hazelcast.map.impl.record.Record.class
          && LazyMapEntry.class.getMethod("getByPrioritizingDataValue").getReturnType()
              == Object.class;
    } catch (NoSuchMethodException e) {
      return false;
    }
  }

  /** Null for a key that RedCache did not write. */
  static @Nullable Key keyOf(Map.Entry<byte[], Object> entry) {
    return lazy(entry).getKeyData().getType() == SerializationConstants.CONSTANT_TYPE_BYTE_ARRAY
        ? new Key(entry.getKey())
        : null;
  }

  static boolean isLocked(Map.Entry<byte[], Object> entry) {
    return !(entry instanceof LockAware aware) || !Boolean.FALSE.equals(aware.isLocked());
  }

  /** Unlike {@code setValue}, this does not deserialize the old value. */
  static void remove(Map.Entry<byte[], Object> entry) {
    lazy(entry).remove();
  }

  int partitionOf(Map.Entry<byte[], Object> entry) {
    return node.getPartitionService().getPartitionId(lazy(entry).getKeyData());
  }

  @Nullable Object valueOf(Map.Entry<byte[], Object> entry) {
    return open(lazy(entry).getByPrioritizingDataValue());
  }

  /** What another map holds under the entry's key. */
  @Nullable Object valueIn(String map, Map.Entry<byte[], Object> entry) {
    MapService service = node.getNodeEngine().getService(MapService.SERVICE_NAME);
    RecordStore<?> store =
        service.getMapServiceContext().getExistingRecordStore(partitionOf(entry), map);
    var record = store == null ? null : store.getRecordOrNull(lazy(entry).getKeyData(), false);
    return record == null ? null : open(record.getValue());
  }

  private @Nullable Object open(@Nullable Object value) {
    if (!(value instanceof Data data)) {
      return value;
    }
    boolean ours =
        data.getType() == SerializationConstants.CONSTANT_TYPE_BYTE_ARRAY
            || data.getType() == SerializationConstants.CONSTANT_TYPE_STRING;
    return ours ? node.getSerializationService().toObject(data) : FOREIGN;
  }

  private static LazyMapEntry<byte[], Object> lazy(Map.Entry<byte[], Object> entry) {
    return (LazyMapEntry<byte[], Object>) entry;
  }
}
