package io.redcache.lab.cluster;

import io.redcache.lab.cli.Table;
import io.redcache.lab.cluster.Clients.Vendor;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Scanner;
import javax.cache.Cache;

/** Three application JVMs that read one key with get-then-put, through {@code javax.cache} only. */
record HotKey(int rate, Duration length) {
  static final String KEY = "home";
  static final Duration LOAD_TIME = Duration.ofMillis(100);

  private static final Duration LIFETIME = Duration.ofSeconds(2);
  private static final Duration WARM_UP = Duration.ofSeconds(4);
  private static final int APPLICATIONS = 3;

  /** The most that still rounds to 1.0. */
  private static final double TARGET = 1.05;

  static Cache<String, String> cache(Clients clients, Vendor vendor) {
    return clients.cache(vendor, "hot", LIFETIME);
  }

  boolean measure(Members.Address address, Clients clients, Table table) throws IOException {
    System.out.println("Starting " + APPLICATIONS + " applications");
    List<Child> applications = new ArrayList<>();
    try {
      while (applications.size() < APPLICATIONS) {
        applications.add(
            new Child(
                System.getProperty("java.class.path"),
                "-Dhazelcast.logging.type=none",
                Application.class.getName(),
                address.clusterName(),
                address.firstMember()));
      }
      for (Child application : applications) {
        application.readAfter(Application.READY);
      }
      double ours = loadsPerRefresh(applications, clients, Vendor.REDCACHE);
      double theirs = loadsPerRefresh(applications, clients, Vendor.HAZELCAST);
      table.row(
          "loads per refresh",
          "%.2f".formatted(ours),
          "%.2f".formatted(theirs),
          "",
          "1.0",
          Table.verdict(ours < TARGET));
      return ours < TARGET;
    } finally {
      applications.forEach(Child::close);
    }
  }

  private double loadsPerRefresh(List<Child> applications, Clients clients, Vendor vendor)
      throws IOException {
    Cache<String, String> cache = cache(clients, vendor);
    serve(applications, vendor, WARM_UP);
    cache.put(KEY, "page"); // The run is of refreshes, so the key must not start cold.
    List<Long> starts = serve(applications, vendor, length);
    Collections.sort(starts);
    int refreshes = 0;
    long refreshBegan = 0;
    for (long start : starts) {
      // No entry is refreshed in the first half of its lifetime, so nearer loads are one refresh.
      if (start - refreshBegan > LIFETIME.toMillis() / 2) {
        refreshes++;
        refreshBegan = start;
      }
    }
    System.out.printf("%s: %d loads in %d refreshes%n", vendor, starts.size(), refreshes);
    return (double) starts.size() / refreshes;
  }

  private List<Long> serve(List<Child> applications, Vendor vendor, Duration time)
      throws IOException {
    for (Child application : applications) {
      application.tell(vendor + " " + rate / APPLICATIONS + " " + time.toMillis());
    }
    List<Long> starts = new ArrayList<>();
    for (Child application : applications) {
      new Scanner(application.readAfter(Application.LOADS))
          .tokens()
          .map(Long::valueOf)
          .forEach(starts::add);
    }
    return starts;
  }
}
