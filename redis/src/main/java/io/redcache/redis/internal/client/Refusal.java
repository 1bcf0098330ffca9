package io.redcache.redis.internal.client;

import io.redcache.remote.internal.server.StoreUnreachableException;
import java.util.Set;
import javax.cache.CacheException;

/** A server's refusal of a command. It never leaves this package: see {@link #explained}. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Codes of a server that cannot serve anybody for now. */
  private static final Set<String> TRANSIENT =
      Set.of(
          "LOADING",
          "BUSY",
          "CLUSTERDOWN",
          "MASTERDOWN",
          "READONLY",
          "NOREPLICAS",
          "MISCONF",
          "TRYAGAIN",
          "MOVED",
          "ASK",
          "LATE");

  private final transient Address server;
  private final String text;

  Refusal(Address server, String text) {
    super(null, null, false, false);
    this.server = server;
    // An unknown command is echoed with its arguments, which may be keys, values or a password.
    this.text = text.replaceFirst("(?s), with args beginning with.*", "");
  }

  /** The first word, such as {@code MOVED}. */
  String code() {
    return text.split(" ", 2)[0];
  }

  /** Where a {@code MOVED} or {@code ASK} points. */
  Address redirection() {
    return Address.inRedirection(text.substring(text.lastIndexOf(' ') + 1), server);
  }

  boolean isTransient() {
    return TRANSIENT.contains(code()) || text.contains("max number of clients");
  }

  /** The exception for users, which names the cause and the remedy. */
  CacheException explained() {
    String redis = "Redis at " + server;
    if (isTransient()) {
      return new StoreUnreachableException(redis + " cannot serve now: " + text, null);
    }
    if (code().equals("OOM")) {
      return new CacheException(
          redis
              + " is out of memory; raise its maxmemory, or set a maxmemory-policy that evicts, such as allkeys-lru");
    }
    if (code().equals("NOPERM")
        || text.contains("ACL failure")
        || text.contains("The user executing the script")) {
      // The server may quote the name of the entry, which holds the user's key.
      return new CacheException(
          "%s denies a permission: %s. The user needs the ACL rules %s"
              .formatted(
                  redis,
                  text.replaceFirst("(?s)'redcache:.*", "'redcache:...'"),
                  Client.ACL_RULES));
    }
    return new CacheException(redis + " refused a command: " + text);
  }
}
