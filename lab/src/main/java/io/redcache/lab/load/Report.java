package io.redcache.lab.load;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.groupingBy;

import io.redcache.lab.load.Backend.Load;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.NavigableMap;

/**
 * What one {@link Stampede} did.
 *
 * @param contender the cache
 * @param workload the numbers it ran with
 * @param traffic what the requests saw
 * @param loads what the backend saw
 * @param staleReads reads that were given a value past its expiry
 */
public record Report(
    Contender contender,
    Workload workload,
    Traffic.Result traffic,
    List<Load> loads,
    long staleReads) {

  /**
   * Groups loads into refreshes. A refresh is all the loads of a key that begin before one of them
   * renews it, or within a tenth of a lifetime after: a reader may miss just before the put.
   *
   * @return the number of refreshes, and the mean and most loads in one
   */
  public IntSummaryStatistics loadsPerRefresh() {
    long slack = workload.ttl().toNanos() / 10;
    IntSummaryStatistics refreshes = new IntSummaryStatistics();
    for (List<Load> ofKey :
        loads.stream().sorted(comparingLong(Load::start)).collect(groupingBy(Load::key)).values()) {
      int count = 0;
      long over = Long.MAX_VALUE;
      for (Load load : ofKey) {
        if (load.start() > over) {
          refreshes.accept(count);
          count = 0;
          over = Long.MAX_VALUE;
        }
        count++;
        over = load.discarded() ? over : Math.min(over, load.end() + slack);
      }
      refreshes.accept(count);
    }
    return refreshes;
  }

  /** {@return the requests that took over half a load time, for each refresh} */
  public double delayedPerRefresh() {
    return (double) traffic.slowerThan(workload.loadTime().dividedBy(2))
        / Math.max(1, loadsPerRefresh().getCount());
  }

  /** {@return the loads in flight after each change, by nanoseconds since the run began} */
  public NavigableMap<Long, Integer> concurrency() {
    return Backend.concurrency(loads, traffic.origin());
  }

  /** {@return the most loads in flight at once} */
  public int peakLoads() {
    return concurrency().values().stream().max(Integer::compare).orElse(0);
  }
}
