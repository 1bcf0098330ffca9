package io.redcache.contract.jcache;

import static io.redcache.RefreshMode.RED;
import static io.redcache.testing.Values.KEY;
import static io.redcache.testing.Values.NEW;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.testing.Call;
import io.redcache.testing.ContractFixture;
import io.redcache.testing.Gate;
import io.redcache.testing.Listener;
import java.io.Closeable;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.cache.configuration.MutableCacheEntryListenerConfiguration;
import javax.cache.event.CacheEntryCreatedListener;
import javax.cache.event.CacheEntryEvent;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A listener that is called after it was closed may reopen what nobody will close again. */
class ClosingListenersTest extends ContractFixture {
  private final List<String> calls = new CopyOnWriteArrayList<>();
  private final Gate held = new Gate();

  @BeforeEach
  void openEmpty() {
    open(config(RED));
  }

  @Test
  void anEventThatWasOnItsWayDoesNotReachAClosedListener() {
    cache.registerCacheEntryListener(
        new Listener<String, String>(event -> held.pass()).synchronous());
    var second = register(true, () -> {});
    Call<Boolean> put = Call.run(() -> cache.put(KEY, NEW));
    held.awaitArrival();

    cache.deregisterCacheEntryListener(second);
    held.open();
    put.result();

    assertThat(calls).containsExactly("closed");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void closingWaitsForAListenerThatIsRunning(boolean synchronous) {
    var listener = register(synchronous, held::pass);
    Call<Boolean> put = Call.run(() -> cache.put(KEY, NEW));
    held.awaitArrival();

    Call<Boolean> closing = Call.run(() -> cache.deregisterCacheEntryListener(listener));
    closing.awaitBlocked();
    held.open();
    closing.result();
    put.result();

    assertThat(calls).containsExactly("heard", "closed");
  }

  @Test
  void aListenerMayCloseItsOwnCache() {
    register(true, cache::close);

    Call.run(() -> cache.put(KEY, NEW)).result();

    assertThat(calls).containsExactly("closed", "heard");
  }

  private MutableCacheEntryListenerConfiguration<String, String> register(
      boolean synchronous, Runnable onEvent) {
    class Connected implements CacheEntryCreatedListener<String, String>, Closeable {
      @Override
      public void onCreated(Iterable<CacheEntryEvent<? extends String, ? extends String>> events) {
        onEvent.run();
        calls.add("heard");
      }

      @Override
      public void close() {
        calls.add("closed");
      }
    }
    var configuration =
        new MutableCacheEntryListenerConfiguration<String, String>(
            () -> new Connected(), null, false, synchronous);
    cache.registerCacheEntryListener(configuration);
    return configuration;
  }
}
