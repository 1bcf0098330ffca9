package io.redcache.lab.bench;

import java.io.Serializable;
import java.util.Arrays;

/** The values that a benchmark stores. */
public enum Payload {
  /** Stored by reference. */
  REFERENCE(Object.class),

  /** A string, stored by value. Every provider knows that it needs no copy. */
  STRING(String.class),

  /** A mutable object of about 1 KB, stored by value. */
  OBJECT(Product.class);

  /** A name and a thousand bytes of prices. */
  static final class Product implements Serializable {
    private static final long serialVersionUID = 1L;

    final String name;
    final long[] prices = new long[125];

    Product(int id) {
      name = "product-" + id;
      Arrays.fill(prices, id);
    }
  }

  private final Class<?> type;

  Payload(Class<?> type) {
    this.type = type;
  }

  /** Declared to each cache, because Ehcache spares strings their copy only in a typed one. */
  @SuppressWarnings("unchecked") // A cache is given only values from valueFor.
  Class<Object> type() {
    return (Class<Object>) type;
  }

  Object valueFor(Integer key) {
    return switch (this) {
      case REFERENCE -> key;
      case STRING -> "the value that belongs to key number " + key;
      case OBJECT -> new Product(key);
    };
  }
}
