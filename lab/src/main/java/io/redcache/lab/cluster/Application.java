package io.redcache.lab.cluster;

import io.redcache.lab.cluster.Clients.Vendor;
import javax.cache.Cache;

/** One application JVM of the hot-key run. */
public final class Application {
  private Application() {}

  /** Takes the cluster's name and a member's address. */
  public static void main(String[] args) throws Exception {
    try (Clients clients = new Clients(new Members.Address(args[0], args[1]))) {
      HotKeyNodes.obey(vendor -> hotCache(clients, Vendor.valueOf(vendor)));
    }
  }

  static Cache<String, String> hotCache(Clients clients, Vendor vendor) {
    return clients.cache(vendor, "hot", Clients.living(HotKeyNodes.LIFETIME));
  }
}
