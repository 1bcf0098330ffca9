package io.redcache.remote.internal.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redcache.internal.store.Entry;
import io.redcache.internal.store.Lease;
import io.redcache.internal.store.Lifetime;
import io.redcache.internal.store.TagLog;
import io.redcache.internal.store.Tags;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

@PropertyDefaults(tries = 2_000)
class EnvelopeTest {
  private static final int PAYLOAD_LENGTH_OFFSET = 84;

  @Provide
  Arbitrary<Envelope> envelopes() {
    Arbitrary<Long> span = Arbitraries.longs().greaterOrEqual(0);
    Arbitrary<Lifetime> lifetimes =
        Combinators.combine(
                span,
                span,
                span,
                span,
                span,
                Arbitraries.of(true, false),
                Arbitraries.of(true, false))
            .as(
                (a, b, stale, reserve, scale, missed, widened) ->
                    new Lifetime(
                        Math.max(a, b), Math.min(a, b), stale, reserve, scale, missed, widened));
    Arbitrary<Long> any = Arbitraries.longs();
    Arbitrary<byte[]> payloads = Arbitraries.bytes().array(byte[].class).injectNull(0.1);
    Arbitrary<Tags> tags =
        Combinators.combine(Arbitraries.of("", "tenant:7", "\uD83D").list().ofMaxSize(3), any, any)
            .as((names, epoch, sequence) -> new Tags(names, new TagLog.Position(epoch, sequence)))
            .injectNull(0.5);
    return Combinators.combine(
            any.filter(n -> n != 0), any, any, any, lifetimes, span, payloads, tags)
        .as(
            (token, writer, at, start, lifetime, load, payload, tagged) ->
                new Envelope(
                    token,
                    writer,
                    at,
                    start,
                    lifetime,
                    load,
                    payload,
                    tagged,
                    Envelope.Unknown.NONE));
  }

  @Property
  void everyFieldSurvivesTheTrip(@ForAll("envelopes") Envelope envelope) throws IOException {
    assertThat(Envelope.decode(envelope.encode())).usingRecursiveComparison().isEqualTo(envelope);
  }

  @Property
  void arbitraryBytesGiveAnEnvelopeOrAReason(@ForAll byte[] bytes, @ForAll boolean withMagic) {
    byte[] prefix = withMagic ? new byte[] {'R', 'C', 1} : new byte[0];
    assertSoundOrRefused(
        ByteBuffer.allocate(prefix.length + bytes.length).put(prefix).put(bytes).array());
  }

  @Property
  void aDamagedEnvelopeGivesAnEnvelopeOrAReason(
      @ForAll("envelopes") Envelope envelope, @ForAll @IntRange(max = 99) int at, @ForAll byte to) {
    byte[] bytes = envelope.encode();
    bytes[at % bytes.length] = to;
    assertSoundOrRefused(bytes);
  }

  @Property
  void anEnvelopeCutShortIsRefused(
      @ForAll("envelopes") Envelope envelope, @ForAll @IntRange(max = 400) int length) {
    byte[] bytes = envelope.encode();
    assertThatThrownBy(() -> Envelope.decode(Arrays.copyOf(bytes, length % bytes.length)))
        .isInstanceOf(IOException.class);
  }

  @Property(tries = 200)
  void aClaimedLengthIsNeverAllocated(
      @ForAll("envelopes") Envelope envelope, @ForAll @IntRange(min = 1_000) int claimed) {
    byte[] bytes =
        ByteBuffer.wrap(envelope.encode()).putInt(PAYLOAD_LENGTH_OFFSET, claimed).array();
    assertThatThrownBy(() -> Envelope.decode(bytes)).hasMessage("its payload is cut short");
  }

  @Property(tries = 200)
  void whatALaterReleaseAppendsIsKeptThroughARewrite(
      @ForAll("envelopes") Envelope envelope, @ForAll byte[] more) throws IOException {
    byte[] bytes = envelope.encode();
    bytes[3] |= (byte) 0xF0;
    byte[] longer = ByteBuffer.allocate(bytes.length + more.length).put(bytes).put(more).array();

    Envelope read = Envelope.decode(longer);
    Envelope rewritten =
        Envelope.decode(read.withTimesOf(new Entry(null, 7, Lifetime.exactly(9), 0)).encode());

    assertThat(read).usingRecursiveComparison().ignoringFields("unknown").isEqualTo(envelope);
    assertThat(read.encode()).isEqualTo(longer);
    assertThat(rewritten.start()).isEqualTo(7);
    assertThat(rewritten.tags()).isEqualTo(envelope.tags());
    assertThat(rewritten.unknown().flags()).isEqualTo(0xF0);
    assertThat(rewritten.unknown().bytes()).isEqualTo(more);
  }

  @Property
  void aLeaseSurvivesTheTripAndDamageNeverThrows(
      @ForAll long id,
      @ForAll Lease.Holder holder,
      @ForAll long instant,
      @ForAll boolean renews,
      @ForAll @IntRange(max = 1_000) int failures,
      @ForAll byte damage) {
    LeaseRecord record =
        new LeaseRecord(new Lease(id, holder, instant, renews, failures), ~id, ~instant);
    byte[] bytes = record.encode();
    assertThat(LeaseRecord.decode(record.toText())).isEqualTo(record);
    assertThat(LeaseRecord.fromBytes(Arrays.copyOf(bytes, failures % bytes.length))).isNull();

    bytes[failures % bytes.length] = damage;
    LeaseRecord damaged = LeaseRecord.fromBytes(bytes);
    assertThat(damaged == null || damaged.lease().failures() >= 0).isTrue();
  }

  private static void assertSoundOrRefused(byte[] bytes) {
    Envelope envelope;
    try {
      envelope = Envelope.decode(bytes);
    } catch (IOException e) {
      assertThat(e).hasMessageMatching("(it|its|RedCache) .*");
      return;
    }
    Entry entry = new Entry(null, envelope.start(), envelope.lifetime(), envelope.loadNanos());
    assertThat(
            new long[] {
              entry.refreshAt(), entry.expiresAt(), entry.staleUntil(), entry.keptUntil()
            })
        .isSorted();
    assertThat(envelope.encode().length).isLessThanOrEqualTo(bytes.length);
  }
}
