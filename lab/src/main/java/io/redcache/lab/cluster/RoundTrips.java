package io.redcache.lab.cluster;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.IMap;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;

/** Counts the calls that its creating thread makes on Hazelcast maps. Each is one request. */
final class RoundTrips {
  private final Thread counted = Thread.currentThread();
  private long calls;

  HazelcastInstance watch(HazelcastInstance client) {
    return proxy(
        HazelcastInstance.class,
        (self, method, arguments) -> {
          Object result = method.invoke(client, arguments);
          return result instanceof IMap<?, ?> map ? watch(map) : result;
        });
  }

  /** The mean number of requests that an operation makes. */
  double of(Runnable operation) {
    int repeats = 100;
    long before = calls;
    for (int i = 0; i < repeats; i++) {
      operation.run();
    }
    return (double) (calls - before) / repeats;
  }

  private IMap<?, ?> watch(IMap<?, ?> map) {
    return proxy(
        IMap.class,
        (self, method, arguments) -> {
          if (counted.equals(Thread.currentThread())) {
            calls++;
          }
          return method.invoke(map, arguments);
        });
  }

  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }
}
