package io.redcache.hazelcast.internal.cluster;

import static io.redcache.hazelcast.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.hazelcast.core.HazelcastException;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.listener.EntryAddedListener;
import com.hazelcast.map.listener.EntryRemovedListener;
import io.redcache.hazelcast.testing.Loopback;
import io.redcache.hazelcast.testing.Tap;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import javax.cache.CacheException;
import org.junit.jupiter.api.Test;

class SharedMapTest {
  private final AtomicInteger subscriptions = new AtomicInteger();

  /** Starts as a client, and comes back as the shared member, whose second subscription fails. */
  private final class Returning implements Target {
    private final Target first =
        ClusterSettings.read(
                URI.create("test"),
                getClass().getClassLoader(),
                Loopback.patient(Loopback.shared().client()),
                false)
            .target();
    private final AtomicInteger starts = new AtomicInteger();

    @Override
    public HazelcastInstance start() {
      return starts.incrementAndGet() == 1 ? first.start() : Tap.member(this::before);
    }

    @Override
    public String describe() {
      return "the shared cluster";
    }

    @Override
    public boolean isOurs() {
      return false;
    }

    @Override
    public boolean isOurClient() {
      return true;
    }

    private void before(String request) {
      if (request.equals("addEntryListener") && subscriptions.incrementAndGet() == 2) {
        throw new HazelcastException("staged by a test");
      }
    }
  }

  @Test
  void aSubscriptionThatFailsAfterAReconnectDoesNotRepeatTheOthers() {
    Connection connection =
        new Connection(new ClusterSettings(new Returning(), Duration.ofSeconds(30)));
    SharedMap map = new SharedMap(connection, "cache", "resubscribed", instance -> {});
    try {
      map.listen((EntryAddedListener<Object, Object>) event -> {}, false);
      map.listen((EntryRemovedListener<Object, Object>) event -> {}, false);
      connection.session().instance().shutdown();
      eventually(() -> assertThat(connection.isUp()).isTrue());

      assertThatThrownBy(map::attach).isInstanceOf(CacheException.class);
      map.attach();

      assertThat(subscriptions).as("two listeners, and the failed attempt").hasValue(3);
    } finally {
      map.close();
      connection.close();
    }
  }
}
