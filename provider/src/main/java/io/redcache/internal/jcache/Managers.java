package io.redcache.internal.jcache;

import io.redcache.internal.store.StoreFactory;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Predicate;
import javax.cache.CacheManager;
import javax.cache.spi.CachingProvider;
import org.jspecify.annotations.Nullable;

/** One provider's open managers. Only opening one takes the lock, so closing cannot deadlock. */
public final class Managers {
  private record Scope(URI uri, ClassLoader classLoader) {}

  private final CachingProvider provider;
  private final Function<StoreFactory.Context, StoreFactory> stores;
  private final Map<Scope, Manager> open = new ConcurrentHashMap<>();
  private final ReentrantLock opening = new ReentrantLock();

  public Managers(CachingProvider provider, Function<StoreFactory.Context, StoreFactory> stores) {
    this.provider = provider;
    this.stores = stores;
  }

  /** Each null stands for the provider's default. The properties count only for a new manager. */
  public CacheManager open(
      @Nullable URI uri, @Nullable ClassLoader classLoader, @Nullable Properties properties) {
    Scope scope = scope(uri, classLoader);
    opening.lock();
    try {
      Manager manager = open.get(scope);
      if (manager == null || manager.isClosed()) {
        Properties given = properties != null ? properties : provider.getDefaultProperties();
        manager = new Manager(this, scope.uri(), scope.classLoader(), (Properties) given.clone());
        open.put(scope, manager);
      }
      return manager;
    } finally {
      opening.unlock();
    }
  }

  public void closeAll() {
    closeIf(scope -> true);
  }

  public void close(@Nullable ClassLoader classLoader) {
    ClassLoader closing = scope(null, classLoader).classLoader();
    closeIf(scope -> scope.classLoader().equals(closing));
  }

  public void close(@Nullable URI uri, @Nullable ClassLoader classLoader) {
    closeIf(scope(uri, classLoader)::equals);
  }

  CachingProvider provider() {
    return provider;
  }

  StoreFactory newStores(StoreFactory.Context context) {
    return stores.apply(context);
  }

  void forget(Manager manager) {
    open.remove(new Scope(manager.getURI(), manager.getClassLoader()), manager);
  }

  private void closeIf(Predicate<Scope> chosen) {
    for (Map.Entry<Scope, Manager> entry : List.copyOf(open.entrySet())) {
      if (chosen.test(entry.getKey())) {
        entry.getValue().close();
      }
    }
  }

  private Scope scope(@Nullable URI uri, @Nullable ClassLoader classLoader) {
    return new Scope(
        Objects.requireNonNullElseGet(uri, provider::getDefaultURI),
        Objects.requireNonNullElseGet(classLoader, provider::getDefaultClassLoader));
  }
}
