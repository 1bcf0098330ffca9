package io.redcache.lab.conditions;

import io.redcache.Protection;
import io.redcache.lab.load.Backend;
import io.redcache.lab.load.HotPage;
import io.redcache.lab.load.Script;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import javax.cache.Cache;
import javax.cache.CacheManager;

/** Three applications on one shared store. This JVM is their backend, and makes the removals. */
final class ThreeJvms implements AutoCloseable {
  private static final Script WARM_UP = new Script(Duration.ofSeconds(3), true, List.of());

  private final List<OtherJvm> jvms = new ArrayList<>();
  private final CacheManager manager;

  private interface Trial<T> {
    T run(Backend backend, Cache<String, Long> cache, List<OtherJvm> readers) throws Exception;
  }

  ThreeJvms(SharedStore store) throws Exception {
    while (jvms.size() < 3) {
      jvms.add(new OtherJvm(store));
    }
    manager = SharedStore.connect(store.patientSettings());
    var unused = onNewCache("warm-up", Protection.FULL, WARM_UP::play);
  }

  Condition.Result measure(Condition condition) throws Exception {
    return onNewCache(condition.name(), condition.protection(), condition::measure);
  }

  @Override
  public void close() {
    jvms.forEach(OtherJvm::close);
    manager.close();
  }

  private <T> T onNewCache(String name, Protection protection, Trial<T> trial) throws Exception {
    Backend backend = new Backend(Script.LOAD_TIME, Script.POOL);
    try (BackendPort port = new BackendPort(backend);
        Cache<String, Long> cache = manager.createCache(name, HotPage.configuration(protection))) {
      for (OtherJvm jvm : jvms) {
        jvm.open(name, protection, port);
      }
      return trial.run(backend, cache, jvms);
    }
  }
}
