package io.redcache.remote.internal.codec;

import static java.time.Month.MAY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redcache.internal.store.TooLargeException;
import io.redcache.remote.internal.format.Key;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.io.StringReader;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.cache.CacheException;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.hibernate.cache.internal.BasicCacheKeyImplementation;
import org.hibernate.cache.internal.CacheKeyImplementation;
import org.hibernate.cache.internal.NaturalIdCacheKey;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.cache.support.NullValue;

class CodecsTest {
  private final KeyPacker<Object> keys = codecs().keys("pages", Object.class);
  private final ValuePacker<Object> values = codecs().values("pages", Object.class);

  record Pair(Object first, Object second) implements Serializable {}

  static Stream<Arguments> equalKeys() {
    String text = "same";
    LocalDate day = LocalDate.of(2020, 1, 2);
    long[] ids = {1, 2};
    String[] names = {text};
    BigDecimal price = new BigDecimal("1.50");
    Set<String> roomy = new HashSet<>(1_000);
    roomy.addAll(List.of("a", "b", "c"));
    return Stream.of(
        Arguments.of(new SimpleKey(text, text), new SimpleKey(text, copy(text))),
        Arguments.of(new SimpleKey(day, day), new SimpleKey(day, LocalDate.of(2020, 1, 2))),
        Arguments.of(new SimpleKey(List.of(1, 2), null), new SimpleKey(Arrays.asList(1, 2), null)),
        Arguments.of(new SimpleKey(MAY, "MAY"), new SimpleKey(MAY, copy("MAY"))),
        Arguments.of(
            new SimpleKey("MAY", MAY, "MAY"), new SimpleKey(copy("MAY"), MAY, copy("MAY"))),
        Arguments.of(new SimpleKey(ids, ids), new SimpleKey(ids, ids.clone())),
        Arguments.of(new SimpleKey(names, names), new SimpleKey(names, new String[] {copy(text)})),
        Arguments.of(
            new SimpleKey(1_000L, price, price),
            new SimpleKey(1_000L, price, new BigDecimal("1.50"))),
        Arguments.of(SimpleKey.EMPTY, new SimpleKey()),
        Arguments.of(
            new BasicCacheKeyImplementation(text, text, 7),
            new BasicCacheKeyImplementation(copy(text), text, 7)),
        Arguments.of(
            new CacheKeyImplementation(new Object[] {text, 1L}, text, text, 7),
            new CacheKeyImplementation(new Object[] {copy(text), 1L}, copy(text), text, 7)),
        Arguments.of(
            new NaturalIdCacheKey(text, text, null, 7),
            new NaturalIdCacheKey(copy(text), text, null, 7)),
        Arguments.of(Set.of("a", "b", "c"), roomy),
        Arguments.of(roomy, new LinkedHashSet<>(List.of("c", "b", "a"))),
        Arguments.of(Map.of("a", 1, "b", 2), new HashMap<>(Map.of("b", 2, "a", 1))),
        Arguments.of(Collections.singletonList(text), Stream.of(text).toList()),
        Arguments.of(
            new Pair(List.of(new Pair(text, day)), Set.of(text)),
            new Pair(
                new ArrayList<>(List.of(new Pair(copy(text), day))), Collections.singleton(text))));
  }

  @ParameterizedTest
  @MethodSource("equalKeys")
  void equalKeysHaveEqualBytesThatDecodeToTheKey(Object one, Object other) {
    assertThat(one).isEqualTo(other);
    Key packed = keys.pack(one);

    assertThat(keys.pack(other)).isEqualTo(packed);
    assertThat(keys.unpack(packed)).isEqualTo(one);
    assertThat(keys.pack(keys.unpack(packed))).isEqualTo(packed);
  }

  @Test
  void differentKeysHaveDifferentBytes() {
    List<Object> distinct =
        List.of(
            1,
            1L,
            "1",
            (short) 1,
            '1',
            "?",
            "\uD800",
            "\uD801",
            "\uD83D\uDE00",
            "\uDE00\uD83D",
            "\uD83D\uDE00\uD83D",
            "\uD83D\uDE00?",
            "",
            List.of(1),
            Set.of(1),
            List.of(1, 2),
            List.of(2, 1),
            new SimpleKey(1, 2),
            new BigDecimal("1.0"));

    assertThat(distinct.stream().map(keys::pack)).doesNotHaveDuplicates();
    assertThat(distinct.stream().map(keys::copy)).containsExactlyElementsOf(distinct);
  }

  @Test
  void noTwoCallersShareAMutableValue() {
    Payload packed = values.pack(new ArrayList<>(List.of("a")));
    ((List<?>) values.unpack(packed)).clear();

    assertThat(values.unpack(packed)).isEqualTo(List.of("a"));
  }

  @Test
  void largeOrdinaryValuesPassTheLimits() {
    Map<Integer, Set<Integer>> large = new HashMap<>();
    IntStream.range(0, 50_000).forEach(n -> large.put(n, new HashSet<>(Set.of(n))));

    assertThat(values.copy(large)).isEqualTo(large);
    assertThat(values.copy(new long[100_000])).isEqualTo(new long[100_000]);
  }

  @Test
  void aValuePastTheSizeLimitIsNeitherWrittenNorRead() {
    ValuePacker<Object> small =
        codecs("redcache.codec.max-bytes", "100").values("pages", Object.class);

    assertThat(small.copy("x".repeat(99))).isEqualTo("x".repeat(99));
    assertThatThrownBy(() -> small.pack("x".repeat(100)))
        .isInstanceOf(CacheException.class)
        .hasMessageContainingAll("'pages'", "101 bytes", "redcache.codec.max-bytes");
    assertThatThrownBy(() -> small.read(values.pack("x".repeat(100)).bytes()))
        .isInstanceOf(IOException.class);
  }

  @Test
  void aValuePastTheDepthLimitIsNeitherWrittenNorRead() {
    Object deep =
        Stream.iterate((Object) "", inner -> new Pair(inner, null)).skip(80).findFirst().get();
    byte[] written =
        codecs("redcache.codec.max-depth", "100").values("pages", Object.class).pack(deep).bytes();

    assertThatThrownBy(() -> values.pack(deep)).hasMessageContaining("redcache.codec.max-depth");
    assertThatThrownBy(() -> values.read(written)).isInstanceOf(IOException.class);
  }

  @Test
  void aClassThatTheFilterRejectsIsNeitherWrittenNorRead() {
    ValuePacker<Object> strict =
        codecs("redcache.codec.filter", "java.base/* ; !*").values("pages", Object.class);

    assertThat(strict.copy(List.of(1))).isEqualTo(List.of(1));
    assertThatThrownBy(() -> strict.pack(new Pair(1, 2)))
        .hasMessageContainingAll("redcache.codec.filter rejects", Pair.class.getName());
    assertThatThrownBy(() -> strict.read(values.pack(new Pair(1, 2)).bytes()))
        .isInstanceOf(IOException.class);
  }

  @Test
  void aFewBytesCannotClaimAHugeArray() {
    byte[] stream = values.pack(new long[0]).bytes();
    ByteBuffer.wrap(stream).putInt(stream.length - Integer.BYTES, Integer.MAX_VALUE - 8);

    assertThatThrownBy(() -> values.read(stream)).hasMessageContaining("more array elements");
  }

  @Property(tries = 3_000)
  void aDamagedPayloadGivesAValueOrAReason(
      @ForAll @IntRange(max = 999) int at, @ForAll byte to, @ForAll boolean cut) {
    byte[] whole = values.pack(new Pair(new HashMap<>(Map.of("a", 1L)), new int[] {1, 2})).bytes();
    whole[at % whole.length] = to;
    byte[] bytes = cut ? Arrays.copyOf(whole, at % whole.length) : whole;
    try {
      assertThat(values.unpack(values.read(bytes))).isNotNull();
    } catch (IOException e) {
      assertThat(e.getMessage()).isNotBlank();
    }
  }

  private static Codecs codecs(Object... settings) {
    Properties properties = new Properties();
    for (int i = 0; i < settings.length; i += 2) {
      properties.put(settings[i], settings[i + 1]);
    }
    return new Codecs(properties, CodecsTest.class.getClassLoader());
  }

  private static String copy(String text) {
    return String.valueOf(text.toCharArray());
  }

  /** Its equals uses a field that is not written. */
  static final class Scoped implements Serializable {
    private static final long serialVersionUID = 1;
    private final transient int tenant;

    Scoped(int tenant) {
      this.tenant = tenant;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Scoped that && tenant == that.tenant;
    }

    @Override
    public int hashCode() {
      return tenant;
    }
  }

  /** Is not serializable, so a subclass's stream has none of its fields. */
  static class Base {
    int tenant;

    @Override
    public boolean equals(Object other) {
      return other instanceof Base that && tenant == that.tenant;
    }

    @Override
    public int hashCode() {
      return tenant;
    }
  }

  static final class Derived extends Base implements Serializable {
    private static final long serialVersionUID = 1;

    Derived(int tenant) {
      this.tenant = tenant;
    }
  }

  static Stream<Object> keysThatLoseState() {
    return Stream.of(
        new Scoped(1),
        new Derived(1),
        new SimpleKey("a", new Scoped(1)),
        List.of(new Scoped(1)),
        new Pair(new Scoped(1), 1));
  }

  @ParameterizedTest
  @MethodSource("keysThatLoseState")
  void aKeyThatItsBytesDoNotIdentifyIsRefusedForReadsAndWrites(Object key) {
    for (Runnable use : List.<Runnable>of(() -> keys.pack(key), () -> keys.packToWrite(key))) {
      assertThatThrownBy(use::run)
          .isInstanceOf(CacheException.class)
          .hasMessageContainingAll("'pages'", key.getClass().getName(), "redcache.codec.keys");
    }
  }

  @Test
  void aKeyThatComparesByIdentityButIsWrittenWholeMatchesByItsBytes() {
    assertThat(keys.pack(new Pair(new int[] {1}, MAY)))
        .isEqualTo(keys.packToWrite(new Pair(new int[] {1}, MAY)));
  }

  @Test
  void aValuePastTheSizeLimitIsToldFromOtherRefusals() {
    assertThatThrownBy(() -> values.pack(new byte[17 << 20])).isInstanceOf(TooLargeException.class);
    assertThatThrownBy(() -> values.pack(new Object())).isNotInstanceOf(TooLargeException.class);
  }

  /** An interface of which a test defines a second copy. */
  public interface Greeting {}

  record Handler() implements InvocationHandler, Serializable {
    @Override
    public Object invoke(Object proxy, Method method, Object[] arguments) {
      return "a proxy";
    }
  }

  @Test
  void aProxyIsReadWithTheInterfaceOfTheManagersClassLoader() throws Exception {
    byte[] code;
    try (InputStream in = Greeting.class.getResourceAsStream("CodecsTest$Greeting.class")) {
      code = in.readAllBytes();
    }
    ClassLoader managers =
        new ClassLoader(getClass().getClassLoader()) {
          {
            defineClass(Greeting.class.getName(), code, 0, code.length);
          }
        };
    Class<?> own = managers.loadClass(Greeting.class.getName());
    Object proxy = Proxy.newProxyInstance(managers, new Class<?>[] {own}, new Handler());

    Object copy = new Codecs(new Properties(), managers).values("pages", Object.class).copy(proxy);

    assertThat(own.isInstance(copy)).isTrue();
  }

  @Test
  void theManualsFilterPassesWhatSpringCaches() throws IOException {
    String example =
        """
        redcache.codec.filter=com.shop.**;java.lang.*;java.math.*;java.time.*;java.util.*;org.springframework.cache.**;!*
        """;
    Properties settings = new Properties();
    settings.load(new StringReader(example));
    Codecs filtered = new Codecs(settings, getClass().getClassLoader());
    Object key = new SimpleKey(1L, LocalDate.EPOCH, BigDecimal.ONE, List.of("a"));

    assertThat(filtered.values("pages", Object.class).copy(NullValue.INSTANCE))
        .isSameAs(NullValue.INSTANCE);
    assertThat(filtered.keys("pages", Object.class).packToWrite(key)).isEqualTo(keys.pack(key));
    assertThatThrownBy(() -> filtered.values("pages", Object.class).pack(new Pair(1, 2)))
        .hasMessageContaining("rejects");
  }

  @Test
  void aCachesOwnCodecBeatsTheManagers() {
    Codecs codecs =
        codecs(
            "redcache.codec.values",
            "json",
            "redcache.caches.legacy.codec",
            "serial",
            "redcache.caches.odd.codec",
            "xml");

    assertThat(codecs.values("pages", Object.class).pack("a").bytes())
        .asString()
        .isEqualTo("{\"value\":\"a\"}");
    assertThat(codecs.values("legacy", Object.class).pack("a")).isEqualTo(values.pack("a"));
    assertThatThrownBy(() -> codecs.values("odd", Object.class))
        .hasMessageContainingAll("'odd'", "serial, json");
    assertThatThrownBy(() -> codecs("redcache.codec.keys", "json"))
        .hasMessageContaining("redcache.codec.keys");
    assertThatThrownBy(() -> codecs("redcache.codec.json.packages", "com.shop.*"))
        .hasMessageContaining("no wildcard");
  }
}
