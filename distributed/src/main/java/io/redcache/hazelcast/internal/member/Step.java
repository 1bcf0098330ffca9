package io.redcache.hazelcast.internal.member;

import static java.util.Objects.requireNonNull;

import com.hazelcast.instance.impl.Node;
import com.hazelcast.internal.services.NodeAware;
import com.hazelcast.map.EntryProcessor;
import com.hazelcast.nio.ObjectDataInput;
import com.hazelcast.nio.ObjectDataOutput;
import com.hazelcast.nio.serialization.DataSerializable;
import io.redcache.remote.internal.format.Key;
import io.redcache.remote.internal.server.StoreClock;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * One step on some keys of a map, each with an argument of its own.
 *
 * <p>A backup cannot decide for itself, since it sees neither locks nor the other map. So it is
 * sent the results. Hazelcast asks for them on the thread that has just run a partition's keys, and
 * gets only that partition's, or a bulk step would send every value once for each partition.
 *
 * @param <A> a key's argument
 */
public abstract class Step<A>
    implements EntryProcessor<byte[], Object, byte @Nullable []>, DataSerializable, NodeAware {
  private static final long serialVersionUID = 1L;
  private static final Key ANY_KEY = new Key(new byte[0]);

  /**
   * What every step is told.
   *
   * @param otherMap the name of the map that the step only reads
   * @param margin as {@link StoreClock#margin}
   */
  public record Setting(String otherMap, long now, long margin) {}

  private record Results(int partition, Backup backup) {}

  private transient Setting setting;
  private final transient Map<Key, A> arguments;
  private final transient Map<Thread, Results> results = new ConcurrentHashMap<>(2);
  private transient @Nullable Records records;

  /** For Hazelcast, which then calls {@link #readData}. */
  Step() {
    this(new Setting("", 0, 0), new HashMap<>());
  }

  Step(Setting setting, Map<Key, A> arguments) {
    this.setting = setting;
    this.arguments = arguments;
  }

  /** A step with one argument for whichever keys it meets. */
  Step(Setting setting, A argument) {
    this(setting, Map.of(ANY_KEY, argument));
  }

  /** The keys to run this on. */
  public final Set<byte[]> keys() {
    Set<byte[]> keys = Collections.newSetFromMap(new IdentityHashMap<>());
    arguments.keySet().forEach(key -> keys.add(key.bytes()));
    return keys;
  }

  /** Returns the answer for one key, or null for none. */
  abstract byte @Nullable [] run(Cell cell);

  abstract void write(ObjectDataOutput out, A argument) throws IOException;

  abstract A read(ObjectDataInput in) throws IOException;

  @Override
  public final byte @Nullable [] process(Map.Entry<byte[], Object> entry) {
    Key key = Records.keyOf(entry);
    if (key == null) {
      return null;
    }
    int partition = records().partitionOf(entry);
    Results current = results.get(Thread.currentThread());
    if (current == null || current.partition() != partition) {
      current = new Results(partition, new Backup());
      results.put(Thread.currentThread(), current);
    }
    return run(new Cell(key, entry, current.backup()));
  }

  @Override
  public final @Nullable EntryProcessor<byte[], Object, byte @Nullable []> getBackupProcessor() {
    Results current = results.get(Thread.currentThread());
    return current == null || current.backup().isEmpty() ? null : current.backup();
  }

  @Override
  public final void setNode(Node node) {
    records = new Records(node);
  }

  @Override
  public final void writeData(ObjectDataOutput out) throws IOException {
    out.writeString(setting.otherMap());
    out.writeLong(setting.now());
    out.writeLong(setting.margin());
    out.writeInt(arguments.size());
    for (Map.Entry<Key, A> each : arguments.entrySet()) {
      out.writeByteArray(each.getKey().bytes());
      write(out, each.getValue());
    }
  }

  @Override
  public final void readData(ObjectDataInput in) throws IOException {
    setting = new Setting(requireNonNull(in.readString()), in.readLong(), in.readLong());
    for (int left = in.readInt(); left > 0; left--) {
      arguments.put(new Key(requireNonNull(in.readByteArray())), read(in));
    }
  }

  final long now() {
    return setting.now();
  }

  private Records records() {
    return requireNonNull(records);
  }

  /** One key of the map, as a step sees it. */
  final class Cell {
    private final Key key;
    private final Map.Entry<byte[], Object> entry;
    private final Backup backup;

    private Cell(Key key, Map.Entry<byte[], Object> entry, Backup backup) {
      this.key = key;
      this.entry = entry;
      this.backup = backup;
    }

    A argument() {
      A own = arguments.get(key);
      return own != null ? own : requireNonNull(arguments.get(ANY_KEY));
    }

    @Nullable Object value() {
      return records().valueOf(entry);
    }

    @Nullable Object valueInOtherMap() {
      return records().valueIn(setting.otherMap(), entry);
    }

    boolean isLocked() {
      return Records.isLocked(entry);
    }

    void set(Object value, long keptUntil) {
      backup.apply(
          key, entry, value, StoreClock.ttlMillis(keptUntil, setting.now(), setting.margin()));
    }

    void remove() {
      backup.apply(key, entry, null, 0);
    }
  }
}
