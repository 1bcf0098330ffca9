package io.redcache.internal.management;

import io.redcache.RedCache;
import io.redcache.RedCacheStatistics;
import io.redcache.internal.statistics.Statistics;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import javax.cache.CacheException;
import javax.cache.management.CacheStatisticsMXBean;
import javax.management.InstanceAlreadyExistsException;
import javax.management.InstanceNotFoundException;
import javax.management.JMException;
import javax.management.ObjectName;
import javax.management.StandardMBean;

/** Registers one cache's beans with the platform's server, and takes them out again. */
public final class Beans {
  private static final String CONFIGURATION = "javax.cache:type=CacheConfiguration";
  private static final String STANDARD_STATISTICS = "javax.cache:type=CacheStatistics";
  private static final String OWN_STATISTICS = "io.redcache:type=RedCacheStatistics";
  private static final Pattern NEEDS_QUOTES = Pattern.compile("[,=:\"*?\n]|^$");

  private final String cacheName;
  private final String properties;
  private final Statistics statistics;
  private final RedCache<?, ?> cache;
  private final Map<String, ObjectName> registered = new HashMap<>();
  private volatile boolean managementEnabled;
  private boolean closed;

  public Beans(URI manager, String cacheName, Statistics statistics, RedCache<?, ?> cache) {
    this.cacheName = cacheName;
    this.statistics = statistics;
    this.cache = cache;
    // The TCK and Micrometer both look for the URI with its colons turned into dots.
    properties =
        ",CacheManager=%s,Cache=%s"
            .formatted(text(manager.toString().replace(':', '.')), text(cacheName));
  }

  public boolean isManagementEnabled() {
    return managementEnabled;
  }

  public synchronized void setManagementEnabled(boolean enabled) {
    show(enabled, CONFIGURATION, new ConfigurationBean(cache), ControlMXBean.class);
    managementEnabled = enabled;
  }

  public synchronized void setStatisticsEnabled(boolean enabled) {
    show(enabled, STANDARD_STATISTICS, new StatisticsBean(statistics), CacheStatisticsMXBean.class);
    show(enabled, OWN_STATISTICS, statistics.live(), RedCacheStatistics.class);
    statistics.setEnabled(enabled);
  }

  public synchronized void close() {
    closed = true;
    registered.values().forEach(this::unregister);
    registered.clear();
  }

  private <T> void show(boolean shown, String type, T bean, Class<T> face) {
    if (shown && !closed) {
      registered.computeIfAbsent(
          type, unused -> register(type, new StandardMBean(bean, face, true)));
    } else if (registered.containsKey(type)) {
      unregister(registered.remove(type));
    }
  }

  /** Managers with one URI and different class loaders may have caches of the same name. */
  private ObjectName register(String type, StandardMBean bean) {
    int instance = 1;
    while (true) {
      try {
        String suffix = instance == 1 ? "" : ",instance=" + instance;
        ObjectName name = new ObjectName(type + properties + suffix);
        ManagementFactory.getPlatformMBeanServer().registerMBean(bean, name);
        return name;
      } catch (InstanceAlreadyExistsException taken) {
        instance++;
      } catch (JMException e) {
        throw new CacheException("Cache '" + cacheName + "': cannot register " + type, e);
      }
    }
  }

  private void unregister(ObjectName name) {
    try {
      ManagementFactory.getPlatformMBeanServer().unregisterMBean(name);
    } catch (InstanceNotFoundException gone) {
      // An operator took it out, which leaves nothing to do.
    } catch (JMException e) {
      throw new CacheException("Cache '" + cacheName + "': cannot unregister " + name, e);
    }
  }

  private static String text(String value) {
    return NEEDS_QUOTES.matcher(value).find() ? ObjectName.quote(value) : value;
  }
}
