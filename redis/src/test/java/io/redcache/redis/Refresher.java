package io.redcache.redis;

import io.redcache.RedCache;
import io.redcache.testing.Call;
import io.redcache.testing.Gate;

/** A JVM that starts to load one key and locks another, says so, and waits to be killed. */
final class Refresher {
  static final String BUSY = "busy";

  private Refresher() {}

  /** Takes the server's URI and the namespace. */
  public static void main(String[] args) {
    RedCache<String, String> cache =
        new Nodes().cache(args[0], "redcache.namespace", args[1], Nodes.TIMEOUT, "5s");
    Gate never = new Gate();
    Call.start(
        () ->
            cache.invoke(
                "locked",
                (entry, arguments) -> {
                  never.pass();
                  return null;
                }));
    never.awaitArrival();
    cache.get(
        "loaded",
        key -> {
          System.out.println(BUSY);
          never.pass();
          return "too late";
        });
  }
}
