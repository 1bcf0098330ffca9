package io.redcache.remote.internal.json;

import io.redcache.remote.internal.json.Jackson.In;
import io.redcache.remote.internal.json.Jackson.Out;
import java.io.IOException;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The form of a value whose class its place does not fix. This is a stored format.
 *
 * <p>A string and a null stand for themselves. Anything else is an array that begins with a name:
 * {@code ["com.shop.Product", {"id": 7}]}, {@code ["list", "a", "b"]}, {@code ["map", key, value]},
 * {@code ["optional", value]} or {@code ["cached-null"]}. Jackson maps an object's properties, and
 * comes back here for each that is not {@linkplain JsonTypes#isPlain plain}. So every class is
 * checked before it is instantiated, at any depth.
 *
 * <p>Jackson's own default typing would lose an {@code Optional}, and the types of a map's keys.
 */
record TypedValues(JsonTypes types) {
  private static final String SPRINGS_NULL = "org.springframework.cache.support.NullValue";
  private static final String CACHED_NULL = "cached-null";
  private static final String OPTIONAL = "optional";

  void write(@Nullable Object value, Out out) throws IOException {
    if (value == null || value instanceof String) {
      out.write(value);
      return;
    }
    out.startArray();
    if (value instanceof Optional<?> optional) {
      writeAll(OPTIONAL, optional.stream().toList(), out);
    } else if (value instanceof Collection<?> collection) {
      writeAll(kindOf(collection), collection, out);
    } else if (value instanceof Map<?, ?> map) {
      out.write(kindOf(map));
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        write(entry.getKey(), out);
        write(entry.getValue(), out);
      }
    } else if (value instanceof Object[] array) {
      writeAll(types.of(array).getName(), Arrays.asList(array), out);
    } else if (value.getClass().getName().equals(SPRINGS_NULL)) {
      out.write(CACHED_NULL);
    } else {
      Class<?> type = types.of(value);
      out.write(type.getName());
      out.write(JsonTypes.TEXTS.containsKey(type) ? JsonTypes.textOf(value) : value);
    }
    out.endArray();
  }

  @SuppressWarnings("JdkObsolete") // A property may be declared as a LinkedList.
  @Nullable Object read(In in) throws IOException {
    if (!in.isArray()) {
      return in.isNull() ? null : in.read(String.class);
    }
    String name = next(in, String.class);
    return switch (name) {
      case "list" -> readAll(new ArrayList<>(), in);
      case "linked-list" -> readAll(new LinkedList<>(), in);
      case "set" -> readAll(new LinkedHashSet<>(), in);
      case "sorted-set" -> readAll(new TreeSet<>(), in);
      case "map" -> readPairs(new LinkedHashMap<>(), in);
      case "sorted-map" -> readPairs(new TreeMap<>(), in);
      case OPTIONAL -> readAll(new ArrayList<>(), in).stream().findFirst();
      case CACHED_NULL -> ended(springsNull(), in);
      default -> readObject(types.named(name), in);
    };
  }

  private void writeAll(String name, Collection<?> elements, Out out) throws IOException {
    out.write(name);
    for (Object element : elements) {
      write(element, out);
    }
  }

  private String kindOf(Object container) {
    Class<?> type = container.getClass();
    // Where only a caller's cast knows the type, reading it back would not show the loss.
    if ((types.isInPackages(type) && !type.isAnonymousClass())
        || (container instanceof Queue && !(container instanceof LinkedList))) {
      throw new JsonRefusal(
          "JSON would not give back a " + type.getName() + "; use a plain list, set or map");
    } else if (container instanceof SortedSet<?> set && set.comparator() == null) {
      return "sorted-set";
    } else if (container instanceof SortedMap<?, ?> map && map.comparator() == null) {
      return "sorted-map";
    } else if (container instanceof SortedSet || container instanceof SortedMap) {
      throw new JsonRefusal(
          "JSON cannot keep the comparator of a " + container.getClass().getName());
    } else if (container instanceof LinkedList) {
      return "linked-list";
    }
    return container instanceof Map ? "map" : container instanceof Set ? "set" : "list";
  }

  private Object readObject(Class<?> type, In in) throws IOException {
    if (Object[].class.isAssignableFrom(type)) {
      return readAll(new ArrayList<>(), in)
          .toArray((Object[]) Array.newInstance(type.getComponentType(), 0));
    }
    Function<String, Object> parser = JsonTypes.TEXTS.get(type);
    return ended(parser == null ? next(in, type) : parser.apply(next(in, String.class)), in);
  }

  private <C extends Collection<Object>> C readAll(C elements, In in) throws IOException {
    while (in.next()) {
      elements.add(read(in));
    }
    return elements;
  }

  private Object readPairs(Map<Object, Object> map, In in) throws IOException {
    List<Object> flat = readAll(new ArrayList<>(), in);
    for (int i = 0; i < flat.size(); i += 2) {
      map.put(flat.get(i), flat.get(i + 1));
    }
    return map;
  }

  private Object springsNull() {
    try {
      return Class.forName(SPRINGS_NULL, true, types.classLoader()).getField("INSTANCE").get(null);
    } catch (ReflectiveOperationException e) {
      throw new JsonRefusal("it is Spring's cached null, and this node has no Spring");
    }
  }

  private static <T> T next(In in, Class<T> type) throws IOException {
    if (!in.next() || in.isNull()) {
      throw new JsonRefusal("its JSON lacks a name or a value");
    }
    return in.read(type);
  }

  private static Object ended(Object value, In in) throws IOException {
    if (in.next()) {
      throw new JsonRefusal("its JSON has more than a name and a value");
    }
    return value;
  }
}
