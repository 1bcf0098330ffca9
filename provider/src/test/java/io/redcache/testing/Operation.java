package io.redcache.testing;

import static io.redcache.testing.Values.OLD;
import static io.redcache.testing.Values.WRITTEN;
import static java.util.Collections.singleton;
import static java.util.Collections.singletonMap;

import java.util.HashMap;
import java.util.Map;
import javax.cache.Cache;
import javax.cache.processor.MutableEntry;
import org.jspecify.annotations.Nullable;

/**
 * Every JCache operation on a key other than {@code get} and {@code getAll}. One that writes,
 * writes {@link Values#WRITTEN}, and one that compares, expects {@link Values#OLD}.
 */
public enum Operation {
  CONTAINS_KEY,
  ITERATE,
  INVOKE_GET,
  INVOKE_EXISTS,
  PUT,
  PUT_ALL,
  GET_AND_PUT,
  INVOKE_SET,
  INVOKE_ALL_SET,
  PUT_IF_ABSENT,
  REPLACE,
  REPLACE_IF_OLD,
  GET_AND_REPLACE,
  REMOVE,
  REMOVE_IF_OLD,
  GET_AND_REMOVE,
  INVOKE_REMOVE,
  REMOVE_KEYS,
  REMOVE_ALL,
  CLEAR;

  /** Applies the operation, and returns its result or null. */
  public @Nullable Object on(Cache<String, String> cache, String key) {
    return switch (this) {
      case CONTAINS_KEY -> cache.containsKey(key);
      case ITERATE -> contents(cache).get(key);
      case INVOKE_GET -> cache.invoke(key, (entry, none) -> entry.getValue());
      case INVOKE_EXISTS -> cache.invoke(key, (entry, none) -> entry.exists());
      case PUT -> nothing(() -> cache.put(key, WRITTEN));
      case PUT_ALL -> nothing(() -> cache.putAll(singletonMap(key, WRITTEN)));
      case GET_AND_PUT -> cache.getAndPut(key, WRITTEN);
      case INVOKE_SET -> cache.invoke(key, Operation::set);
      case INVOKE_ALL_SET -> cache.invokeAll(singleton(key), Operation::set).get(key).get();
      case PUT_IF_ABSENT -> cache.putIfAbsent(key, WRITTEN);
      case REPLACE -> cache.replace(key, WRITTEN);
      case REPLACE_IF_OLD -> cache.replace(key, OLD, WRITTEN);
      case GET_AND_REPLACE -> cache.getAndReplace(key, WRITTEN);
      case REMOVE -> cache.remove(key);
      case REMOVE_IF_OLD -> cache.remove(key, OLD);
      case GET_AND_REMOVE -> cache.getAndRemove(key);
      case INVOKE_REMOVE -> cache.invoke(key, (entry, none) -> nothing(entry::remove));
      case REMOVE_KEYS -> nothing(() -> cache.removeAll(singleton(key)));
      case REMOVE_ALL -> nothing(cache::removeAll);
      case CLEAR -> nothing(cache::clear);
    };
  }

  /** What the specification has it return when the key has this live value, or none. */
  public @Nullable Object resultGiven(@Nullable String live) {
    return switch (this) {
      case CONTAINS_KEY, INVOKE_EXISTS, INVOKE_SET, INVOKE_ALL_SET, REPLACE, REMOVE -> live != null;
      case ITERATE, INVOKE_GET, GET_AND_PUT, GET_AND_REPLACE, GET_AND_REMOVE -> live;
      case PUT_IF_ABSENT -> live == null;
      case REPLACE_IF_OLD, REMOVE_IF_OLD -> OLD.equals(live);
      case PUT, PUT_ALL, INVOKE_REMOVE, REMOVE_KEYS, REMOVE_ALL, CLEAR -> null;
    };
  }

  /** Whether it writes when the key has this live value, or none. */
  public boolean writesGiven(@Nullable String live) {
    return switch (this) {
      case PUT, PUT_ALL, GET_AND_PUT, INVOKE_SET, INVOKE_ALL_SET -> true;
      case PUT_IF_ABSENT -> live == null;
      case REPLACE, GET_AND_REPLACE -> live != null;
      case REPLACE_IF_OLD -> OLD.equals(live);
      default -> false;
    };
  }

  /** Whether it leaves nothing to serve when the key has this live value, or none. */
  public boolean removesGiven(@Nullable String live) {
    return switch (this) {
      case REMOVE, GET_AND_REMOVE, INVOKE_REMOVE, REMOVE_KEYS, REMOVE_ALL, CLEAR -> true;
      case REMOVE_IF_OLD -> live == null || OLD.equals(live);
      default -> false;
    };
  }

  public boolean changesGiven(@Nullable String live) {
    return writesGiven(live) || removesGiven(live);
  }

  /** What iteration finds. */
  public static <K, V> Map<K, V> contents(Cache<K, V> cache) {
    Map<K, V> contents = new HashMap<>();
    cache.forEach(entry -> contents.put(entry.getKey(), entry.getValue()));
    return contents;
  }

  private static Boolean set(MutableEntry<String, String> entry, Object... none) {
    boolean existed = entry.exists();
    entry.setValue(WRITTEN);
    return existed;
  }

  private static @Nullable Object nothing(Runnable operation) {
    operation.run();
    return null;
  }
}
