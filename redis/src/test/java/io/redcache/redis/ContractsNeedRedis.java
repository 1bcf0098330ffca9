package io.redcache.redis;

import io.redcache.redis.testing.Installation;
import io.redcache.redis.testing.NeedsRedis;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.launcher.PostDiscoveryFilter;

/** Does for the provider's contract suites what {@link NeedsRedis} does for this module's tests. */
public final class ContractsNeedRedis implements PostDiscoveryFilter {
  private final boolean runs = Installation.isExpected();

  public ContractsNeedRedis() {
    if (!runs) {
      System.err.println(Installation.SKIPPED);
    }
  }

  @Override
  public FilterResult apply(TestDescriptor test) {
    return FilterResult.includedIf(
        runs || !test.getUniqueId().toString().contains("io.redcache.contract."));
  }
}
