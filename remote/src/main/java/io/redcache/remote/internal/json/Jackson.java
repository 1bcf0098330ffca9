package io.redcache.remote.internal.json;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** What the codec needs of a release of Jackson. The two releases share no types. */
interface Jackson {
  /** The root of each document. Its one property is open, like any other of type {@code Object}. */
  record Document(@Nullable Object value) {}

  /** A generator. */
  interface Out {
    void startArray() throws IOException;

    void endArray() throws IOException;

    /** Writes a string, a null, a plain value or an object's properties, with no type. */
    void write(@Nullable Object value) throws IOException;
  }

  /** A parser, which stands on the first token of a value. */
  interface In {
    boolean isNull();

    boolean isArray();

    /** Moves to an array's next element, and returns false at its end. */
    boolean next() throws IOException;

    <T> T read(Class<T> type) throws IOException;
  }

  byte[] write(Document document) throws IOException;

  Document read(byte[] json) throws IOException;
}
