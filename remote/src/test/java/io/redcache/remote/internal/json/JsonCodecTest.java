package io.redcache.remote.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonValue;
import io.redcache.remote.internal.codec.Outsider;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Month;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Currency;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.cache.support.NullValue;

/** Each test runs on Jackson 2 and on Jackson 3. */
class JsonCodecTest {
  private static final ClassLoader LOADER = JsonCodecTest.class.getClassLoader();
  private static final List<JsonCodec> CODECS = codecs(JsonCodecTest.class.getPackageName());
  private static final Product TEA = new Product(7, "tea", new BigDecimal("1.50"), Size.SMALL);
  private static final AtomicInteger CREATED = new AtomicInteger();

  enum Size {
    SMALL {},
    LARGE
  }

  /** Its text does not identify a constant. */
  enum Grade {
    FIRST,
    SECOND;

    @Override
    public String toString() {
      return "a grade";
    }
  }

  record Graded(Grade grade, Map<Grade, List<Map<Integer, Object>>> nested, Locale locale) {}

  record Wrapper(@JsonValue List<Object> all) {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    Wrapper {}
  }

  @SuppressWarnings("serial")
  static final class Basket extends ArrayList<String> {}

  sealed interface Item {}

  record Product(long id, String name, BigDecimal price, Size size) implements Item {
    boolean isFree() {
      return price.signum() == 0;
    }
  }

  record Page<T>(List<T> items, T first, Optional<T> next) {}

  record Order(
      Item item, Page<Product> page, Map<LocalDate, Set<Long>> days, Instant at, double weight) {}

  record Name(String text) {}

  record Names(List<String> all) {}

  record Nothing() {}

  @JsonTypeInfo(use = JsonTypeInfo.Id.CLASS)
  interface Shape {}

  record Circle(@JsonProperty("r") int radius) implements Shape {}

  record Drawing(Shape shape) {}

  static class Account {
    private long balance;
    private final List<Object> history = new ArrayList<>();
  }

  static final class Savings extends Account {
    private Account parent;
  }

  static final class Unconstructible {
    final int x;
    final int y;

    Unconstructible(int x, int y) {
      this.x = x;
      this.y = y;
    }
  }

  record Counted(int number) {
    Counted {
      CREATED.incrementAndGet();
    }
  }

  static Stream<Object> values() {
    Page<Product> page = new Page<>(List.of(TEA), TEA, Optional.empty());
    Instant now = Instant.ofEpochSecond(1_700_000_000, 123_456_789);
    return Stream.<Object>of(
            "text",
            1,
            1L,
            -0.0,
            Double.NaN,
            1.5f,
            'c',
            true,
            new BigDecimal("1.50"),
            new UUID(1, 2),
            Date.from(Instant.ofEpochMilli(5)),
            URI.create("a:b"),
            Currency.getInstance("EUR"),
            new byte[] {1},
            new long[] {1},
            new Product[] {TEA, null},
            TEA,
            Size.SMALL,
            Grade.SECOND,
            new Graded(
                Grade.SECOND,
                Map.of(Grade.SECOND, List.of(Map.of(1, (short) 2, 3, 4.5f))),
                Locale.UK),
            new Wrapper(List.of(1L, TEA)),
            Locale.ROOT,
            Locale.forLanguageTag("zh-Hant-TW"),
            Locale.forLanguageTag("th-TH-u-nu-thai"),
            (byte) -1,
            BigInteger.TEN.pow(30),
            new BigDecimal("1E+3"),
            Float.MIN_VALUE,
            Double.NEGATIVE_INFINITY,
            new char[] {'a'},
            new double[] {Double.NaN, -0.0},
            new int[][] {{1}},
            Date.from(Instant.parse("+12000-01-01T00:00:00Z")),
            Date.from(Instant.parse("-0044-03-15T00:00:00Z")),
            new Name("a"),
            new Names(List.of("a")),
            new Nothing(),
            new Drawing(new Circle(2)),
            page,
            new Order(TEA, page, Map.of(LocalDate.EPOCH, Set.of(1L)), now, 0.1),
            new Order(null, null, null, null, 0),
            List.of(),
            Arrays.asList(TEA, null, 1L),
            Set.of(TEA),
            Map.of(1L, TEA),
            Map.of(TEA, List.of(Optional.of(1L))),
            new TreeSet<>(Set.of(2, 1)),
            new TreeMap<>(Map.of("a", 1)),
            Optional.of(TEA),
            Optional.empty(),
            now,
            Duration.ofNanos(1),
            Month.MAY,
            YearMonth.of(2020, 1),
            ZoneOffset.UTC,
            ZoneId.of("Europe/Oslo"),
            ZonedDateTime.ofInstant(now, ZoneId.of("Asia/Tokyo")),
            NullValue.INSTANCE)
        .map(value -> Arguments.of(value));
  }

  @ParameterizedTest
  @MethodSource("values")
  void eitherReleaseReadsWhatEitherWrote(Object value) throws IOException {
    for (JsonCodec writer : CODECS) {
      for (JsonCodec reader : CODECS) {
        assertThat(reader.decode(writer.encode(value), Object.class, LOADER)).isEqualTo(value);
      }
    }
  }

  @Test
  void anOrdinaryClassKeepsItsPrivateStateAndItsSubclasses() throws IOException {
    Account parent = new Savings();
    parent.balance = 5;
    parent.history.add(TEA);
    Savings savings = new Savings();
    savings.parent = parent;

    for (JsonCodec codec : CODECS) {
      Account copy = ((Savings) codec.decode(codec.encode(savings), Object.class, LOADER)).parent;
      assertThat(copy).isInstanceOf(Savings.class);
      assertThat(copy.balance).isEqualTo(5);
      assertThat(copy.history).containsExactly(TEA);
    }
  }

  @Test
  void theStoredFormIsFixedAndUnknownPropertiesAreSkipped() throws IOException {
    String json =
        "{'value':['map',['java.lang.Long',1],['optional',['%s',{'text':'a'}]]]}"
            .replace('\'', '"')
            .formatted(Name.class.getName());
    Object value = Map.of(1L, Optional.of(new Name("a")));

    for (JsonCodec codec : CODECS) {
      assertThat(codec.encode(value)).asString(UTF_8).isEqualTo(json);
      assertThat(read(codec, json.replace("{\"text", "{\"later\":[1],\"text"))).isEqualTo(value);
    }
  }

  @Test
  void aClassOutsideTheAllowedPackagesIsNeitherWrittenNorInstantiated() throws IOException {
    Counted counted = new Counted(1);
    for (Object value : List.of(counted, List.of(Optional.of(counted)), new Counted[] {counted})) {
      byte[] bytes = CODECS.get(0).encode(value);
      CREATED.set(0);
      for (JsonCodec strict : codecs("io.redcache.remote.internal.js")) {
        assertThatThrownBy(() -> strict.encode(value))
            .hasMessageContainingAll("Counted", "redcache.codec.json.packages");
        assertThatThrownBy(() -> strict.decode(bytes, Object.class, LOADER))
            .hasMessageContaining("redcache.codec.json.packages");
      }
      assertThat(CREATED).hasValue(0);
    }
  }

  @Test
  void aPropertyOfAnAllowedClassCannotNameAnotherClass() {
    String json =
        "{'value':['%s',{'first':['java.lang.StringBuilder','a']}]}"
            .formatted(Page.class.getName());

    for (JsonCodec codec : CODECS) {
      assertThatThrownBy(() -> read(codec, json))
          .hasMessageContaining("StringBuilder is not in a package");
    }
  }

  @Test
  void jacksonsOwnTypeIdsCannotNameAnotherClass() {
    String json =
        "{'value':['%s',{'@class':'%s'}]}"
            .formatted(Extensible.class.getName(), Outsider.class.getName());

    for (JsonCodec codec : CODECS) {
      assertThatThrownBy(() -> read(codec, json)).hasMessageContaining("Extensible");
    }
  }

  @Test
  void aContainerThatWouldComeBackAsAnotherKindIsRefused() {
    for (JsonCodec codec : CODECS) {
      for (Object container : List.of(new ArrayDeque<>(), new PriorityQueue<>(), new Basket())) {
        assertThatThrownBy(() -> codec.encode(List.of(container)))
            .hasMessageContaining(container.getClass().getName());
      }
    }
  }

  @Test
  void whatCannotComeBackIsRefusedWithTheReason() {
    for (JsonCodec codec : CODECS) {
      assertThatThrownBy(
              () -> codec.decode(codec.encode(new Unconstructible(1, 2)), Object.class, LOADER))
          .hasMessageContaining("Unconstructible");
      assertThatThrownBy(() -> codec.encode(new TreeSet<String>(Comparator.reverseOrder())))
          .hasMessageContaining("comparator");
      assertThatThrownBy(() -> codec.encode(new Locale("en_GB"))).hasMessageContaining("Locale");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "secret",
        "{}",
        "null",
        "{'value':[]}",
        "{'value':['map','secret']}",
        "{'value':['secret',1]}",
        "{'value':['java.lang.Long','secret']}",
        "{'value':['java.time.Instant','secret']}",
        "{'value':['list','secret'",
        "{'value':{'secret':1}}"
      })
  void damagedJsonFailsWithoutBeingQuoted(String json) {
    for (JsonCodec codec : CODECS) {
      assertThatThrownBy(() -> read(codec, json))
          .isInstanceOf(IOException.class)
          .hasMessageNotContaining("secret")
          .hasNoCause();
    }
  }

  private static Object read(JsonCodec codec, String json) throws IOException {
    return codec.decode(json.replace('\'', '"').getBytes(UTF_8), Object.class, LOADER);
  }

  private static List<JsonCodec> codecs(String allowed) {
    TypedValues values = new TypedValues(new JsonTypes(List.of(allowed), LOADER));
    return List.of(new JsonCodec(new Jackson2(values)), new JsonCodec(new Jackson3(values)));
  }
}
