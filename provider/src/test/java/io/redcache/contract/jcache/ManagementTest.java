package io.redcache.contract.jcache;

import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Call.inParallel;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.OLD;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.redcache.RedCache;
import io.redcache.RedCacheConfiguration;
import io.redcache.RedCacheStatistics;
import io.redcache.testing.Backend;
import io.redcache.testing.Caches;
import io.redcache.testing.ContractFixture;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import javax.cache.Cache;
import javax.cache.CacheException;
import javax.cache.CacheManager;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;

/** The JMX beans: their names, their figures and their end. */
class ManagementTest extends ContractFixture {
  private static final MBeanServer SERVER = ManagementFactory.getPlatformMBeanServer();

  private final String prefix = Caches.uniqueName();

  @Test
  void namesThatJmxReservesGetDistinctBeansThatGoWithTheirCaches() {
    List<String> names =
        Stream.of("a*b", "a?b", "a\"b", "a=b", "a,b", "a:b", "a\nb", "a.b")
            .map(prefix::concat)
            .toList();

    names.forEach(name -> caches.manager().createCache(name, managed()));
    assertThat(beans("javax.cache:type=CacheStatistics,*")).hasSameSizeAs(names);
    assertThat(beans("javax.cache:type=CacheConfiguration,*")).hasSameSizeAs(names);
    assertThat(beans("io.redcache:type=RedCacheStatistics,*")).hasSameSizeAs(names);

    names.forEach(caches.manager()::destroyCache);
    assertThat(beans("*:*")).isEmpty();
  }

  @Test
  void aPlainNameIsKeptAndAColonInTheUriBecomesADot() {
    var manager =
        caches
            .provider()
            .getCacheManager(URI.create("urn:shop"), null, Backend.CURRENT.managerProperties());

    manager.createCache(prefix + ".Order$Line é", managed());

    assertThat(beans("javax.cache:CacheManager=urn.shop,Cache=" + prefix + ".Order$Line é,*"))
        .hasSize(2);
  }

  @Test
  void twoCachesWithOneNameAndUriKeepTheirOwnBeans() {
    caches.manager().createCache(prefix, managed());
    Set<ObjectName> first = beans("*:*");

    try (Caches second = new Caches()) {
      second.manager().createCache(prefix, managed());
      assertThat(beans("*:*")).hasSize(6);
    }

    assertThat(beans("*:*")).hasSize(3).isEqualTo(first);
  }

  @Test
  void theBeansShowLiveFiguresAndClearResetsBoth() throws JMException {
    cache = RedCache.of(caches.manager().createCache(prefix, managed()));
    ObjectName standard = beans("javax.cache:type=CacheStatistics,*").iterator().next();
    ObjectName ours = beans("io.redcache:*").iterator().next();
    cache.put(KEY, OLD);
    clock.moveTo(80);
    RedCacheStatistics before = statistics();

    assertThat(getElsewhere()).isNull();
    assertThat(getElsewhere()).isEqualTo(OLD);

    assertThat(SERVER.getAttribute(standard, "CacheHitPercentage")).isEqualTo(50f);
    assertThat(SERVER.getAttribute(ours, "EarlyMisses")).isEqualTo(1L);
    assertThat(before.getEarlyMisses()).isZero();
    SERVER.invoke(standard, "clear", null, null);
    assertThat(SERVER.getAttribute(ours, "EarlyMisses")).isEqualTo(0L);
  }

  @Test
  void statisticsAndTheirBeansExistOnlyWhileEnabled() {
    cache = RedCache.of(caches.manager().createCache(prefix, config(RED)));
    cache.put(KEY, OLD);

    caches.manager().enableStatistics(prefix, false);
    assertThat(cache.get(KEY)).isEqualTo(OLD);
    assertThat(beans("*:*")).isEmpty();

    caches.manager().enableStatistics(prefix, true);
    assertThat(cache.get(KEY)).isEqualTo(OLD);
    assertThat(beans("*:*")).hasSize(2);
    assertThat(statistics().getHits()).isOne();
  }

  @Test
  void racingCreationsAndClosesLeaveNoOpenCacheAndNoBean() {
    Queue<Cache<?, ?>> created = new ConcurrentLinkedQueue<>();
    Queue<CacheManager> opened = new ConcurrentLinkedQueue<>();

    inParallel(
        4,
        thread -> {
          Random random = new Random(thread);
          for (int i = 0; i < scaled(300); i++) {
            CacheManager manager =
                caches.provider().getCacheManager(null, null, Backend.CURRENT.managerProperties());
            opened.add(manager);
            Throwable lost = catchThrowable(() -> lifecycleStep(manager, random, created));
            if (lost != null) {
              assertThat(lost).isInstanceOfAny(IllegalStateException.class, CacheException.class);
            }
          }
        });
    caches.provider().close();

    assertThat(opened).allMatch(CacheManager::isClosed);
    assertThat(created).isNotEmpty().allMatch(Cache::isClosed);
    assertThat(beans("*:*")).isEmpty();
  }

  private void lifecycleStep(CacheManager manager, Random random, Queue<Cache<?, ?>> created) {
    String name = prefix + random.nextInt(2);
    switch (random.nextInt(10)) {
      case 0 -> caches.provider().close();
      case 1 -> manager.close();
      case 2 -> manager.destroyCache(name);
      case 3 -> Optional.ofNullable(manager.getCache(name)).ifPresent(Cache::close);
      case 4 -> manager.enableStatistics(name, random.nextBoolean());
      case 5 -> manager.enableManagement(name, random.nextBoolean());
      default -> created.add(manager.createCache(name, managed()));
    }
  }

  private RedCacheConfiguration<String, String> managed() {
    return config(RED).setManagementEnabled(true);
  }

  /** This test's beans in the two domains. */
  private Set<ObjectName> beans(String pattern) {
    try {
      return SERVER.queryNames(new ObjectName(pattern), null).stream()
          .filter(name -> Set.of("javax.cache", "io.redcache").contains(name.getDomain()))
          .filter(name -> name.toString().contains(prefix))
          .collect(toSet());
    } catch (JMException e) {
      throw new AssertionError(e);
    }
  }
}
