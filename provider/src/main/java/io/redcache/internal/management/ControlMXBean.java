package io.redcache.internal.management;

import java.util.List;
import javax.cache.management.CacheMXBean;

/**
 * What RedCache adds to a cache's configuration bean. It uses only text, which any console can
 * send.
 */
public interface ControlMXBean extends CacheMXBean {
  String getStore();

  /** One line for each setting: its key, its value and where that came from. */
  List<String> getSettings();

  /** Describes a key that is a string, a whole number or a UUID. */
  String inspectKey(String key);

  /** Applies changes such as {@code ttl=30s; mode=busy-lock}. */
  void reconfigure(String changes);
}
