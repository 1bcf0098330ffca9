package io.redcache.remote.internal.codec;

import io.redcache.remote.internal.format.Key;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.OutputStream;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Java serialization without the accidents that make equal keys differ. The result is an ordinary
 * stream.
 *
 * <ul>
 *   <li>A stream refers back to an object that it has met, so it shows whether two equal parts are
 *       one object. Here equal parts always are.
 *   <li>It shows a collection's class, capacity and order of iteration, which for {@code Set.of}
 *       changes with every JVM. Here the JDK's everyday collections have one form each.
 * </ul>
 */
final class CanonicalStream extends ObjectOutputStream {
  /** What {@code List.of} and its kin turn into before a stream is asked to replace them. */
  private static final String IMMUTABLE_COLLECTION_PROXY = "java.util.CollSer";

  // Fixed, because the JDK's own sizing differs between its releases.
  private static final int CAPACITY = 16;
  private static final float LOAD_FACTOR = 0.75f;

  private final Map<Part, Object> parts = new HashMap<>();

  private record Part(Class<?> type, Object identity) {}

  /** Compares arrays by their contents, however they are nested. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Elements(Object[] array) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Elements that && Arrays.deepEquals(array, that.array);
    }

    @Override
    public int hashCode() {
      return Arrays.deepHashCode(array);
    }
  }

  private CanonicalStream(OutputStream out) throws IOException {
    super(out);
    enableReplaceObject(true);
  }

  static byte[] bytesOf(@Nullable Object key) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (CanonicalStream out = new CanonicalStream(bytes)) {
      out.writeObject(key);
    }
    return bytes.toByteArray();
  }

  @Override
  protected Object replaceObject(Object object) throws IOException {
    if (object instanceof String text) {
      // The stream writes the names of enum constants, which are interned, without asking us.
      return text.intern();
    }
    boolean proxy = object.getClass().getName().equals(IMMUTABLE_COLLECTION_PROXY);
    Object part = standardForm(proxy ? resolve(object) : object);
    Object earlier = parts.putIfAbsent(new Part(part.getClass(), identityOf(part)), part);
    return earlier == null ? part : earlier;
  }

  /** What tells whether two parts of one class are equal. */
  private static Object identityOf(Object part) throws IOException {
    if (part.getClass().isArray()) {
      return new Elements(new Object[] {part});
    }
    // Dates and times arrive as proxies, which have no equals.
    boolean time = part.getClass().getPackageName().startsWith("java.time");
    return time ? new Key(SerialCodec.serialize(part)) : part;
  }

  private static Object standardForm(Object object) throws IOException {
    if (!isReplaceable(object)) {
      return object;
    } else if (object instanceof List<?> list) {
      return new ArrayList<>(list);
    } else if (object instanceof Set<?> set) {
      Set<Object> ordered = new LinkedHashSet<>(CAPACITY, LOAD_FACTOR);
      ordered.addAll(inByteOrder(set));
      return ordered;
    } else if (object instanceof Map<?, ?> map) {
      Map<Object, Object> ordered = new LinkedHashMap<>(CAPACITY, LOAD_FACTOR);
      inByteOrder(map.keySet()).forEach(key -> ordered.put(key, map.get(key)));
      return ordered;
    }
    return object;
  }

  /** Whether any field that holds this object could hold its standard form too. */
  private static boolean isReplaceable(Object object) {
    Class<?> type = object.getClass();
    if (type == HashSet.class
        || type == LinkedHashSet.class
        || type == HashMap.class
        || type == LinkedHashMap.class) {
      return true;
    }
    return type.getPackageName().equals("java.util")
        && !Modifier.isPublic(type.getModifiers())
        && !(object instanceof SortedSet || object instanceof SortedMap);
  }

  private static Collection<Object> inByteOrder(Set<?> elements) throws IOException {
    Map<Key, Object> sorted = new TreeMap<>();
    for (Object element : elements) {
      sorted.put(new Key(bytesOf(element)), element);
    }
    return sorted.values();
  }

  /** Only a round trip gets the collection back from its proxy. The bytes are this JVM's own. */
  private static Object resolve(Object proxy) throws IOException {
    Map<String, Class<?>> classes = new HashMap<>();
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out =
        new ObjectOutputStream(bytes) {
          @Override
          protected void annotateClass(Class<?> type) {
            classes.put(type.getName(), type);
          }
        }) {
      out.writeObject(proxy);
    }
    try (ObjectInputStream in =
        new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())) {
          @Override
          protected @Nullable Class<?> resolveClass(ObjectStreamClass type) {
            return classes.get(type.getName());
          }
        }) {
      return in.readObject();
    } catch (ClassNotFoundException e) {
      throw new IOException(e);
    }
  }
}
