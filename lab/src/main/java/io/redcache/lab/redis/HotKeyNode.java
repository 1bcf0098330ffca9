package io.redcache.lab.redis;

import io.redcache.lab.cluster.HotKeyNodes;

/** One application JVM of the hot-key run. */
public final class HotKeyNode {
  private HotKeyNode() {}

  /** Takes the server's URI. */
  public static void main(String[] args) throws Exception {
    Vendors.silence();
    try (Vendors vendors = new Vendors(args[0])) {
      HotKeyNodes.obey(vendor -> vendors.hot(Vendors.Vendor.valueOf(vendor)));
    }
  }
}
