package io.redcache.internal.settings;

import java.util.List;

/**
 * The keys that a store or the starter adds. It is a {@link java.util.ServiceLoader} service, so
 * that a file with these keys opens with any provider while their module is on the class path.
 * Loading it must not need an optional dependency.
 */
public interface DeclaredKeys {
  /** Settings of a whole manager, by their whole keys. */
  List<Key<?>> managerKeys();

  /** Settings that follow {@code redcache.defaults.} or {@code redcache.caches.<name>.}. */
  default List<Key<?>> cacheKeys() {
    return List.of();
  }
}
