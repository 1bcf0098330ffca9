package io.redcache.hazelcast.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.redcache.RedCache;
import io.redcache.hazelcast.DistributedRedCachingProvider;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import javax.cache.CacheManager;

/**
 * An application in a JVM of its own, whose caches its settings declare. It answers commands of the
 * form {@code verb cache key [argument]} until it is told to {@code return}.
 */
public final class Application {
  static final String ANSWER = "answer: ";

  private Application() {}

  /** Starts an application, which answers once when it is ready. */
  public static Jvm start(Properties settings, String... jvmFlags) {
    List<String> flags = new ArrayList<>(List.of(jvmFlags));
    settings.forEach((key, value) -> flags.add("-D" + key + "=" + value));
    return Jvm.run(Application.class, flags);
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

  private static String load(AtomicInteger loads) {
    loads.incrementAndGet();
    Waits.pause(Duration.ofMillis(500));
    return "loaded";
  }

  private static void answer(Object text) {
    System.out.println(ANSWER + text);
  }
}
