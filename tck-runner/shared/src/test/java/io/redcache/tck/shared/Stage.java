package io.redcache.tck.shared;

import io.redcache.hazelcast.DistributedRedCachingProvider;
import io.redcache.hazelcast.testing.Loopback;
import io.redcache.redis.RedisRedCachingProvider;
import io.redcache.redis.testing.Installation;
import io.redcache.redis.testing.RedisProcess;
import io.redcache.tck.WholeKit;
import java.io.IOException;
import java.net.URL;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import javax.cache.spi.CachingProvider;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.launcher.LauncherSession;
import org.junit.platform.launcher.LauncherSessionListener;
import org.junit.platform.launcher.PostDiscoveryFilter;

/**
 * Sets up what the system property {@code tck.subject} names. The TCK tests the default provider
 * and insists that there is only one, so the others on the class path are hidden from it.
 */
public final class Stage implements LauncherSessionListener, PostDiscoveryFilter {
  private static final String REGISTRATION = "META-INF/services/" + CachingProvider.class.getName();

  private enum Subject {
    /** The Redis provider on one server, which ends with this JVM. */
    REDIS,
    /** The distributed provider with no settings, which starts a member in this JVM. */
    MEMBER,

    /** The distributed provider as a client of a stock member, which ends with this JVM. */
    CLIENT
  }

  private final Subject subject = Subject.valueOf(System.getProperty("tck.subject"));

  @Override
  public FilterResult apply(TestDescriptor test) {
    return FilterResult.includedIf(!lacksServer());
  }

  @Override
  public void launcherSessionOpened(LauncherSession session) {
    showOnly(
        subject == Subject.REDIS
            ? RedisRedCachingProvider.class
            : DistributedRedCachingProvider.class);
    if (lacksServer()) {
      System.err.println(Installation.SKIPPED);
      System.setProperty(WholeKit.SKIPPED, "true");
    } else if (subject == Subject.REDIS) {
      System.setProperty("redcache.redis.uri", RedisProcess.shared().uri());
      System.setProperty("redcache.redis.timeout", "60s");
    } else if (subject == Subject.CLIENT) {
      Loopback cluster = Loopback.of(1);
      cluster.startStock(0);
      System.getProperties().putAll(Loopback.patient(cluster.client()));
    } else {
      Loopback.patient(System.getProperties());
    }
  }

  private boolean lacksServer() {
    return subject == Subject.REDIS && !Installation.isExpected();
  }

  private static void showOnly(Class<? extends CachingProvider> provider) {
    String home = provider.getProtectionDomain().getCodeSource().getLocation().toString();
    ClassLoader narrowed =
        new ClassLoader(provider.getClassLoader()) {
          @Override
          public Enumeration<URL> getResources(String name) throws IOException {
            List<URL> found = Collections.list(super.getResources(name));
            found.removeIf(url -> name.equals(REGISTRATION) && !url.toString().contains(home));
            return Collections.enumeration(found);
          }
        };
    Thread.currentThread().setContextClassLoader(narrowed);
  }
}
