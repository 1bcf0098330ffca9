package io.redcache.lab.conditions;

import io.redcache.Protection;
import io.redcache.lab.cache.QuietLog;
import io.redcache.lab.cluster.Child;
import io.redcache.lab.load.HotPage;
import io.redcache.lab.load.Readers;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Scanner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.cache.Cache;
import javax.cache.CacheManager;

/** Readers in a JVM of their own, which takes an order on each line and answers it in one. */
public final class OtherJvm implements Readers, AutoCloseable {
  private static final String ANSWER = "answer:";

  private final Child process;

  OtherJvm(SharedStore store) throws IOException {
    Stream<String> program =
        Stream.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", OtherJvm.class.getName());
    process =
        new Child(
            System.getProperty("java.class.path"),
            Stream.concat(program, store.patientSettings().stream()).toArray(String[]::new));
  }

  /** The other side. Takes the settings of a {@link SharedStore}. */
  public static void main(String[] args) throws Exception {
    QuietLog.dropWarnings();
    BufferedReader orders =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    try (CacheManager manager = SharedStore.connect(List.of(args))) {
      HotPage page = null;
      for (String line; (line = orders.readLine()) != null; ) {
        Scanner words = new Scanner(line);
        String order = words.next();
        if (order.equals("open")) {
          Cache<String, Long> cache =
              manager.createCache(
                  words.next(), HotPage.configuration(Protection.valueOf(words.next())));
          int port = words.nextInt();
          page = new HotPage(cache, () -> BackendPort.load(port));
        }
        System.out.println(ANSWER + obey(Objects.requireNonNull(page), order, words));
      }
    }
  }

  /** Turns to a new cache and backend. */
  void open(String cacheName, Protection protection, BackendPort backend) throws IOException {
    var unused = ask("open", cacheName, protection, backend.port());
  }

  @Override
  public Seen serve(int threads, int rate, long startMillis, Duration length) throws IOException {
    Scanner answer = ask("serve", threads, rate, startMillis, length);
    return new Seen(answer.nextLong(), readPairs(answer), readPairs(answer));
  }

  @Override
  public boolean misses() throws IOException {
    return ask("misses").nextBoolean();
  }

  @Override
  public void put() throws IOException {
    var unused = ask("put");
  }

  @Override
  public void close() {
    process.close();
  }

  private Scanner ask(Object... words) throws IOException {
    process.tell(Stream.of(words).map(String::valueOf).collect(Collectors.joining(" ")));
    return new Scanner(process.readAfter(ANSWER));
  }

  private static String obey(HotPage page, String order, Scanner words)
      throws InterruptedException {
    return switch (order) {
      case "serve" -> {
        Seen seen =
            page.serve(
                words.nextInt(), words.nextInt(), words.nextLong(), Duration.parse(words.next()));
        yield seen.longestMillis() + pairs(seen.storedBy()) + pairs(seen.lastReadAt());
      }
      case "misses" -> Boolean.toString(page.misses());
      case "put" -> {
        page.put();
        yield "";
      }
      default -> "";
    };
  }

  private static String pairs(Map<Long, Long> map) {
    StringBuilder text = new StringBuilder(" " + map.size());
    map.forEach((key, value) -> text.append(' ').append(key).append(' ').append(value));
    return text.toString();
  }

  private static Map<Long, Long> readPairs(Scanner words) {
    Map<Long, Long> map = new HashMap<>();
    for (int left = words.nextInt(); left > 0; left--) {
      map.put(words.nextLong(), words.nextLong());
    }
    return map;
  }
}
