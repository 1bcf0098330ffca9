package io.redcache.hazelcast;

import static io.redcache.hazelcast.testing.Nodes.strings;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.hazelcast.internal.cluster.Connections;
import io.redcache.hazelcast.internal.store.HazelcastServer;
import io.redcache.hazelcast.testing.Loopback;
import io.redcache.hazelcast.testing.Nodes;
import io.redcache.internal.statistics.Statistics;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Lease;
import io.redcache.internal.store.Lease.Holder;
import io.redcache.internal.store.LeaseRequest;
import io.redcache.internal.store.Store;
import io.redcache.internal.store.StoreFactory;
import io.redcache.internal.store.StoreObserver;
import io.redcache.internal.store.TagLog;
import io.redcache.internal.store.TagLog.Mark;
import io.redcache.internal.store.TagLog.Position;
import io.redcache.internal.time.Background;
import io.redcache.internal.time.Nanos;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What the cluster keeps beside the entries has a bound. */
class BoundsTest {
  @RegisterExtension final Nodes nodes = new Nodes();
  private final Background background = new Background(getClass().getClassLoader());

  @Test
  void missesThatNobodyAnswersLeaveABoundedNumberOfLeases() {
    Store<String, String> store = open();
    Map<String, LeaseRequest> requests = new HashMap<>();
    for (int key = 0; key < 11_000; key++) {
      requests.put(
          "k" + key,
          new LeaseRequest(
              null,
              null,
              new Lease(key, Holder.CALLER, store.now() + Nanos.SECOND * 600, false, 0),
              store.now()));
    }

    store.electAll(requests);

    assertThat(nodes.map("redcache-leases").size()).isBetween(9_000, 10_000);
  }

  @Test
  void theTagLogKeepsItsLatestMarksAndGivesNoneFromBeforeAGap() {
    TagLog log = open().tagLog();
    Position start = log.read(null).end();
    Position end = start;
    for (int at = 1; at <= TagLog.LENGTH + 10; at++) {
      end = log.append(new Mark("tag", true, at), end).end();
    }

    List<Mark> kept = log.read(start).marks();
    assertThat(kept).hasSize(TagLog.LENGTH).first().extracting(Mark::at).isEqualTo(11L);
    assertThat(nodes.map("redcache-tags").size()).isEqualTo(TagLog.LENGTH + 1);

    nodes
        .map("redcache-tags")
        .delete(ByteBuffer.allocate(16).putLong(end.epoch()).putLong(end.sequence() - 2).array());
    assertThat(log.read(start).marks()).hasSize(2);

    nodes.map("redcache-tags").clear();
    assertThat(log.read(end).end().epoch()).isNotEqualTo(end.epoch());
  }

  private Store<String, String> open() {
    nodes.closing(background);
    Properties settings =
        nodes.inNamespace(
            Loopback.properties("hazelcast.instance.itself", Loopback.sharedMember()));
    StoreFactory.Context context =
        new StoreFactory.Context(
            URI.create("bounds"), getClass().getClassLoader(), settings, background);
    StoreFactory factory =
        nodes.closing(HazelcastServer.newStoreFactory(context, new Connections()));
    Store<String, String> store = factory.create(Nodes.CACHE, strings(), new Statistics());
    nodes.closing(store::close);
    store.start(
        new StoreObserver<>() {
          @Override
          public void due(String key) {}

          @Override
          public void changedElsewhere(String key, Entry before, Entry after, long at) {}
        });
    return store;
  }
}
