package io.redcache.hazelcast.testing;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.IMap;
import com.hazelcast.nio.serialization.HazelcastSerializationException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Properties;
import java.util.function.Consumer;

/** Lets a test count a node's requests, or hold one up. */
public final class Tap {
  private Tap() {}

  /** The settings of a node on the shared member that names each map method before calling it. */
  public static Properties onMember(Consumer<String> before) {
    return on(Loopback.sharedMember(), false, before);
  }

  /** As {@link #onMember}, for a node that takes the member for stock, as release 1.0.0 does. */
  public static Properties asOnStock(Consumer<String> before) {
    return on(Loopback.sharedMember(), true, before);
  }

  public static Properties on(
      HazelcastInstance instance, boolean asOnStock, Consumer<String> before) {
    return Loopback.properties(
        "hazelcast.instance.itself", tap(HazelcastInstance.class, instance, asOnStock, before));
  }

  public static HazelcastInstance member(Consumer<String> before) {
    return (HazelcastInstance) tap(HazelcastInstance.class, Loopback.sharedMember(), false, before);
  }

  private static Object tap(
      Class<?> type, Object target, boolean asOnStock, Consumer<String> before) {
    return Proxy.newProxyInstance(
        Tap.class.getClassLoader(),
        new Class<?>[] {type},
        (proxy, method, arguments) -> {
          if (type == IMap.class) {
            before.accept(method.getName());
          } else if (asOnStock && method.getName().equals("getExecutorService")) {
            throw new HazelcastSerializationException("staged by a test");
          }
          try {
            Object result = method.invoke(target, arguments);
            return result instanceof IMap ? tap(IMap.class, result, asOnStock, before) : result;
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        });
  }
}
