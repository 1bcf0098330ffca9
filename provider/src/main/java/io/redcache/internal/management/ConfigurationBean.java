package io.redcache.internal.management;

import io.redcache.RedCache;
import java.util.List;
import javax.cache.Cache;
import javax.cache.configuration.CompleteConfiguration;

/** A cache's present configuration: the specification's view of it, and an operator's. */
record ConfigurationBean(RedCache<?, ?> cache) implements ControlMXBean {
  @Override
  public String getKeyType() {
    return configuration().getKeyType().getName();
  }

  @Override
  public String getValueType() {
    return configuration().getValueType().getName();
  }

  @Override
  public boolean isReadThrough() {
    return configuration().isReadThrough();
  }

  @Override
  public boolean isWriteThrough() {
    return configuration().isWriteThrough();
  }

  @Override
  public boolean isStoreByValue() {
    return configuration().isStoreByValue();
  }

  @Override
  public boolean isStatisticsEnabled() {
    return configuration().isStatisticsEnabled();
  }

  @Override
  public boolean isManagementEnabled() {
    return configuration().isManagementEnabled();
  }

  @Override
  public String getStore() {
    return cache.inspect().store();
  }

  @Override
  public List<String> getSettings() {
    return cache.inspect().settings().entrySet().stream()
        .map(
            row ->
                "%s=%s (%s)"
                    .formatted(row.getKey(), row.getValue().value(), row.getValue().origin()))
        .toList();
  }

  @Override
  public String inspectKey(String key) {
    return KeyText.inspect(cache, key).toString();
  }

  @Override
  public void reconfigure(String changes) {
    cache.reconfigure(ChangeText.parse(changes));
  }

  @SuppressWarnings({"unchecked", "rawtypes"}) // JCache asks for a raw class.
  private CompleteConfiguration<?, ?> configuration() {
    return (CompleteConfiguration<?, ?>)
        ((Cache) cache).getConfiguration(CompleteConfiguration.class);
  }
}
