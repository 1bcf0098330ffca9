package io.redcache.hazelcast.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.redcache.RedCache;
import io.redcache.hazelcast.DistributedRedCachingProvider;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import javax.cache.Cache;
import javax.cache.CacheManager;

/**
 * An application in a JVM of its own, whose caches its settings declare. It answers commands of the
 * form {@code verb cache key [argument]} until it is told to {@code return}. The upgrade check runs
 * it on release 1.0.0, so it uses nothing newer.
 */
public final class Application {
  static final String ANSWER = "answer: ";

  private Application() {}

  /** Starts an application, which answers once when it is ready. */
  public static Jvm start(Properties settings, String... jvmFlags) {
    return Jvm.run(Application.class, flags(settings, jvmFlags));
  }

  /** The flags that give a JVM some settings. */
  public static List<String> flags(Properties settings, String... more) {
    List<String> flags = new ArrayList<>(List.of(more));
    settings.forEach((key, value) -> flags.add("-D" + key + "=" + value));
    return flags;
  }

  public static void main(String[] args) throws IOException {
    CacheManager manager = new DistributedRedCachingProvider().getCacheManager();
    manager.getCacheNames().forEach(manager::getCache);
    answer("ready");
    BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line; (line = commands.readLine()) != null && !line.equals("return"); ) {
      String[] words = line.split(" ", -1);
      answer(execute(RedCache.of(manager.getCache(words[1])), words));
    }
  }

  private static Object execute(RedCache<String, String> cache, String[] words) {
    String key = words[2];
    return switch (words[0]) {
      case "get" -> String.valueOf(cache.get(key));
      case "put" -> {
        cache.put(key, words[3]);
        yield "done";
      }
      case "put-list" -> {
        untyped(cache).put(List.of(key, 1L), new ArrayList<>(List.of(words[3], 2L)));
        yield "done";
      }
      case "get-list" -> String.valueOf(untyped(cache).get(Arrays.asList(key, 1L)));
      case "remove" -> cache.remove(key);
      case "increment" -> increment(cache, key, Integer.parseInt(words[3]));
      case "load-for-ever" ->
          cache.get(
              key,
              unused -> {
                answer("loading");
                Waits.pause(Duration.ofMinutes(5));
                return "late";
              });
      case "crowd-get-then-put" -> crowd(cache, key, Integer.parseInt(words[3]), false);
      case "crowd-load" -> crowd(cache, key, Integer.parseInt(words[3]), true);
      default -> throw new IllegalArgumentException(words[0]);
    };
  }

  /** Has many threads read a key at once, and returns how many of them loaded it. */
  public static int crowd(
      RedCache<String, String> cache, String key, int threads, boolean loading) {
    AtomicInteger loads = new AtomicInteger();
    Waits.together(
        threads,
        thread -> {
          if (loading) {
            cache.get(key, unused -> load(loads));
          } else if (cache.get(key) == null) {
            cache.put(key, load(loads));
          }
        });
    return loads.get();
  }

  private static String increment(RedCache<String, String> cache, String key, int times) {
    for (int i = 0; i < times; i++) {
      cache.invoke(
          key,
          (entry, arguments) -> {
            entry.setValue(
                String.valueOf(entry.exists() ? Long.parseLong(entry.getValue()) + 1 : 1));
            return null;
          });
    }
    return "done";
  }

  private static Cache<Object, Object> untyped(Cache<?, ?> cache) {
    return cache.getCacheManager().getCache(cache.getName());
  }

  private static String load(AtomicInteger loads) {
    loads.incrementAndGet();
    Waits.pause(Duration.ofMillis(500));
    return "loaded";
  }

  private static void answer(Object text) {
    System.out.println(ANSWER + text);
  }
}
