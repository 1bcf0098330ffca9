package io.redcache.tck;

import io.redcache.RedCachingProvider;
import io.redcache.hazelcast.DistributedRedCachingProvider;
import io.redcache.hazelcast.testing.Loopback;
import java.io.IOException;
import java.net.URL;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import javax.cache.spi.CachingProvider;
import org.junit.platform.launcher.LauncherSession;
import org.junit.platform.launcher.LauncherSessionListener;

/**
 * Sets up what the system property {@code tck.subject} names. The TCK tests the default provider
 * and insists that there is only one, so the other two on the class path are hidden from it.
 */
public final class Stage implements LauncherSessionListener {
  private static final String REGISTRATION = "META-INF/services/" + CachingProvider.class.getName();

  private enum Subject {
    LOCAL,

    /** The distributed provider with no settings, which starts a member in this JVM. */
    MEMBER,

    /** The distributed provider as a client of a stock member, which ends with this JVM. */
    CLIENT
  }

  @Override
  public void launcherSessionOpened(LauncherSession session) {
    Subject subject = Subject.valueOf(System.getProperty("tck.subject"));
    showOnly(
        subject == Subject.LOCAL ? RedCachingProvider.class : DistributedRedCachingProvider.class);
    if (subject == Subject.CLIENT) {
      Loopback cluster = Loopback.of(1);
      cluster.startStock(0);
      System.getProperties().putAll(cluster.client());
    }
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
