package io.redcache.hazelcast;

import static io.redcache.hazelcast.testing.Nodes.strings;
import static io.redcache.hazelcast.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.RedCache;
import io.redcache.RedCachingProvider;
import io.redcache.hazelcast.testing.Application;
import io.redcache.hazelcast.testing.Jvm;
import io.redcache.hazelcast.testing.Loopback;
import io.redcache.hazelcast.testing.Nodes;
import io.redcache.hazelcast.testing.Waits;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.Properties;
import java.util.function.BiConsumer;
import javax.cache.Cache;
import javax.cache.CacheManager;
import javax.cache.spi.CachingProvider;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How an application ends: with its JVM, or alone in a container. */
class LifecycleTest {
  @RegisterExtension final Nodes nodes = new Nodes();

  /** Uses a cache in a shutdown hook. Its argument says how {@code main} ends. */
  static final class Leaving {
    public static void main(String[] args) {
      Cache<String, String> cache =
          new DistributedRedCachingProvider().getCacheManager().createCache("cache", strings());
      cache.put("k", "before");
      Runnable hook =
          () -> {
            Waits.pause(Duration.ofMillis(500)); // Any hook of Hazelcast's goes first.
            System.out.println("hook: " + cache.getAndPut("k", "after") + " " + cache.get("k"));
            cache.getCacheManager().close();
          };
      Runtime.getRuntime().addShutdownHook(new Thread(hook));
      if (args[0].equals("exit")) {
        System.exit(0);
      }
    }
  }

  /** Starts every thread, through a manager of its own and a shared one, and closes its own. */
  public static final class Tenant implements BiConsumer<CachingProvider, Properties> {
    @Override
    public void accept(CachingProvider provider, Properties settings) {
      try (CacheManager own =
          provider.getCacheManager(null, getClass().getClassLoader(), settings)) {
        own.createCache("own", strings().setTimeToLive(Duration.ofHours(1))).put("k", "v");
        CacheManager shared = provider.getCacheManager(null, null, settings);
        RedCache.of(shared.createCache("shared", strings().setTimeToLive(Duration.ofHours(1))))
            .get("k", key -> "v");
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"false, return", "false, exit", "true, return"})
  void aShutdownHookCanUseACacheAndTheJvmStillExits(boolean client, String ending)
      throws InterruptedException {
    Properties settings =
        client ? nodes.inNamespace(Loopback.shared().client()) : Loopback.patient(new Properties());

    Jvm application = nodes.closing(Jvm.run(Leaving.class, Application.flags(settings), ending));

    assertThat(application.await("hook: ")).isEqualTo("before after");
    assertThat(application.exitsByItself()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"local", "embedded", "client"})
  void anApplicationThatWasFirstToUseACacheIsCollectedWhileOthersGoOn(String store)
      throws Exception {
    CachingProvider provider =
        nodes.closing(
            store.equals("local") ? new RedCachingProvider() : new DistributedRedCachingProvider());
    Properties settings =
        store.equals("client") ? nodes.inNamespace(Loopback.shared().client()) : new Properties();

    WeakReference<ClassLoader> application = deployAndUndeploy(provider, settings);

    Cache<String, String> shared =
        provider.getCacheManager().getCache("shared", String.class, String.class);
    eventually(
        () -> {
          assertThat(RedCache.of(shared).get("k", key -> "other")).isEqualTo("v");
          System.gc();
          assertThat(application.get()).isNull();
        });
  }

  private static WeakReference<ClassLoader> deployAndUndeploy(
      CachingProvider provider, Properties settings) throws Exception {
    ClassLoader loader = new OwnCopy(Tenant.class);
    @SuppressWarnings("unchecked")
    var tenant =
        (BiConsumer<CachingProvider, Properties>)
            loader.loadClass(Tenant.class.getName()).getConstructor().newInstance();
    Thread thread = new Thread(() -> tenant.accept(provider, settings));
    thread.setContextClassLoader(loader);
    thread.start();
    thread.join();
    return new WeakReference<>(loader);
  }

  /** Defines one class anew, as a container does with an application's. */
  private static final class OwnCopy extends ClassLoader {
    OwnCopy(Class<?> type) throws IOException {
      super(type.getClassLoader());
      try (InputStream in =
          getParent().getResourceAsStream(type.getName().replace('.', '/') + ".class")) {
        byte[] bytes = in.readAllBytes();
        defineClass(type.getName(), bytes, 0, bytes.length);
      }
    }
  }
}
