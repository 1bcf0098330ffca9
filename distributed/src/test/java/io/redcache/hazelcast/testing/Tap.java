package io.redcache.hazelcast.testing;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.IMap;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Properties;
import java.util.function.Consumer;

/** Lets a test count a node's requests, or hold one up. */
public final class Tap {
  private Tap() {}

  /** The settings of a node on the shared member that names each map method before calling it. */
  public static Properties onMember(Consumer<String> before) {
    return Loopback.properties("hazelcast.instance.itself", member(before));
  }

  public static HazelcastInstance member(Consumer<String> before) {
    return (HazelcastInstance) tap(HazelcastInstance.class, Loopback.sharedMember(), before);
  }

  private static Object tap(Class<?> type, Object target, Consumer<String> before) {
    return Proxy.newProxyInstance(
        Tap.class.getClassLoader(),
        new Class<?>[] {type},
        (proxy, method, arguments) -> {
          if (type == IMap.class) {
            before.accept(method.getName());
          }
          try {
            Object result = method.invoke(target, arguments);
            return result instanceof IMap ? tap(IMap.class, result, before) : result;
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        });
  }
}
