package io.redcache.redis.internal.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.internal.store.Lease;
import io.redcache.internal.store.Lifetime;
import io.redcache.internal.store.TagLog;
import io.redcache.internal.store.Tags;
import io.redcache.internal.time.Nanos;
import io.redcache.remote.internal.format.Envelope;
import io.redcache.remote.internal.format.LeaseRecord;
import io.redcache.remote.internal.server.Change;
import io.redcache.remote.internal.server.LeaseSwap;
import io.redcache.remote.internal.server.Reply;
import io.redcache.remote.internal.server.Retiming;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The scripts agree with the Java that defines each step, on random histories of one key. */
class ScriptsTest extends ServerFixture {
  private static final int STEPS = 1_500;

  private final Random random = new Random(11);
  private byte[] entry;
  private LeaseRecord lease;

  /**
   * The instants lie on both sides of zero, of a carry between halves, and of what a double holds.
   */
  @ParameterizedTest
  @ValueSource(longs = {-4, (1L << 32) - 4, 1_800_000_000_000_000_001L})
  void theScriptsDoWhatTheirStepsDescribe(long origin) {
    for (int step = 0; step < STEPS; step++) {
      switch (random.nextInt(5)) {
        case 0 -> swap();
        case 1 -> retime(origin);
        default -> change(origin);
      }
      assertThat(cache.read(KEY)).as("step %d", step).isEqualTo(entry);
    }
  }

  private void change(long origin) {
    Change.Requires requires = oneOf(Change.Requires.values());
    long operand = requires == Change.Requires.TOKEN ? token() : leaseId();
    byte[] next = random.nextInt(5) == 0 ? null : envelope(origin).encode();
    Change change =
        new Change(
            requires,
            operand,
            oneOf(payload(), payload(), null),
            next,
            random.nextBoolean(),
            origin + random.nextInt(8),
            Nanos.FOREVER);

    Reply reply = write(change);

    Reply expected = change.accepts(entry, lease) ? change.madeOver(entry) : Reply.refused(entry);
    assertThat(reply.status()).isEqualTo(expected.status());
    assertThat(reply.found()).isEqualTo(expected.found());
    if (expected.wasMade()) {
      entry = change.resultOver(entry);
      lease = null;
    }
  }

  private void swap() {
    LeaseRecord next =
        new LeaseRecord(new Lease(leaseId(), oneOf(Lease.Holder.values()), 5, true, 1), 6, 7);
    LeaseSwap swap =
        new LeaseSwap(
            oneOf(LeaseSwap.Kind.values()),
            token(),
            oneOf(null, leaseId()),
            oneOf(null, next, next),
            Nanos.FOREVER);

    LeaseSwap.Result result = cache.swapLeases(Map.of(KEY, swap)).get(KEY);

    assertThat(result.made()).isEqualTo(swap.accepts(Envelope.tokenOf(entry), lease));
    lease = result.made() ? swap.next() : lease;
    assertThat(result.lease()).isEqualTo(lease);
    assertThat(result.entry()).isEqualTo(swap.kind() == LeaseSwap.Kind.ELECTION ? entry : null);
  }

  private void retime(long origin) {
    Envelope seen =
        entry == null || random.nextBoolean() ? envelope(origin) : Envelope.orNull(entry);
    Retiming retiming =
        new Retiming(
            seen.header(), seen.withTimesOf(envelope(origin).toEntry()).header(), Nanos.FOREVER);

    assertThat(cache.retimeAll(Map.of(KEY, retiming)).isEmpty()).isEqualTo(retiming.accepts(entry));
    entry = retiming.accepts(entry) ? retiming.resultOver(entry) : entry;
  }

  private Envelope envelope(long origin) {
    Lifetime timed =
        new Lifetime(
            3 + random.nextInt(4),
            random.nextInt(3),
            1,
            2,
            3,
            random.nextInt(4) == 0,
            random.nextInt(4) == 0);
    Lifetime lifetime = oneOf(timed, timed, Lifetime.ETERNAL);
    Tags tags = oneOf(null, null, new Tags(List.of("tag"), new TagLog.Position(1, 2)));
    return new Envelope(
        random.nextLong() | 1,
        1,
        2,
        lifetime.equals(Lifetime.ETERNAL) ? 0 : origin + random.nextInt(3),
        lifetime,
        oneOf(0, 64, 128),
        oneOf(null, payload(), payload()),
        tags,
        oneOf(Envelope.Unknown.NONE, new Envelope.Unknown(128, new byte[] {9})));
  }

  private byte[] payload() {
    return new byte[random.nextInt(2)];
  }

  private long token() {
    return oneOf(
        Envelope.tokenOf(entry),
        Envelope.tokenOf(entry),
        Envelope.ABSENT,
        Envelope.tokenOf(entry) + 1);
  }

  private long leaseId() {
    return oneOf(-1L << 32, 1L << 32) + random.nextInt(2);
  }

  @SafeVarargs
  private <T> T oneOf(T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
