package io.redcache.manual;

import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Call.elsewhere;
import static io.redcache.testing.Values.NEW;
import static io.redcache.testing.Values.OLD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redcache.EntrySettings;
import io.redcache.Protection;
import io.redcache.RedCache;
import io.redcache.testing.CacheFixture;
import io.redcache.testing.Operation;
import io.redcache.testing.Source;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** The examples of the manual's pages on protection and tags. */
class ProtectionExamplesTest extends CacheFixture {
  @Test
  void aCallerReportsItsFailure() {
    open(config(RED).setProtection(Protection.FULL));
    source.fails();
    assertThatThrownBy(() -> page(cache, "/home")).isInstanceOf(Source.Outage.class);
    source.answers(NEW);

    assertThat(elsewhere(() -> page(cache, "/home"))).isEqualTo(NEW);
    assertThat(statistics().getColdKeyWaits()).isZero();
  }

  @Test
  void aTenantsPagesAreRemovedTogether() {
    open(config(RED));
    cache.put("/other", OLD);
    String page = OLD;

    RedCache<String, String> pages = RedCache.of(cache);
    EntrySettings settings =
        EntrySettings.defaults().withTimeToLive(Duration.ofMinutes(5)).withTags("tenant:7");
    pages.put("/home", page, settings);
    pages.get("/about", this::render, settings);
    pages.removeTagged("tenant:7");

    assertThat(Operation.contents(cache)).containsOnlyKeys("/other");
  }

  private String page(RedCache<String, String> pages, String path) {
    String page = pages.get(path);
    if (page == null) {
      try {
        page = render(path);
        pages.put(path, page);
      } catch (RuntimeException e) {
        pages.release(path, e); // Those who wait for this caller fail at once.
        throw e;
      }
    }
    return page;
  }

  private String render(String path) {
    return source.load(path);
  }
}
