package io.redcache.remote.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.redcache.remote.Codec;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The default codec: a tag and plain bytes for the commonest types, and filtered Java serialization
 * for the rest, whose streams begin with a byte that is no tag. This is a stored format.
 */
final class SerialCodec implements Codec {
  private static final byte STRING = 1;
  private static final byte INTEGER = 2;
  private static final byte LONG = 3;
  private static final byte UNIQUE_ID = 4;
  private static final byte BYTES = 5;

  private static final int SHORTEST_STREAM = 5;

  private final boolean canonical;
  private final int maxDepth;
  private final @Nullable ObjectInputFilter filter;

  /** Creates a codec that, if {@code canonical}, gives equal objects equal bytes. */
  SerialCodec(boolean canonical, int maxDepth, @Nullable ObjectInputFilter filter) {
    this.canonical = canonical;
    this.maxDepth = maxDepth;
    this.filter = filter;
  }

  /** Whether these bytes hold a Java stream, which the filter may refuse to read. */
  static boolean isStream(byte[] bytes) {
    return bytes[0] < STRING || bytes[0] > BYTES;
  }

  @Override
  public byte[] encode(Object object) throws IOException {
    if (object instanceof String text && !hasLoneSurrogate(text)) {
      return tagged(STRING, text.getBytes(UTF_8));
    } else if (object instanceof Integer number) {
      return ByteBuffer.allocate(1 + Integer.BYTES).put(INTEGER).putInt(number).array();
    } else if (object instanceof Long number) {
      return ByteBuffer.allocate(1 + Long.BYTES).put(LONG).putLong(number).array();
    } else if (object instanceof UUID id) {
      return ByteBuffer.allocate(1 + 2 * Long.BYTES)
          .put(UNIQUE_ID)
          .putLong(id.getMostSignificantBits())
          .putLong(id.getLeastSignificantBits())
          .array();
    } else if (object instanceof byte[] bytes) {
      return tagged(BYTES, bytes);
    }
    return canonical ? CanonicalStream.bytesOf(object) : serialize(object);
  }

  @Override
  public Object decode(byte[] bytes, Class<?> type, ClassLoader classLoader) throws IOException {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    return switch (in.get()) {
      case STRING -> new String(bytes, 1, in.remaining(), UTF_8);
      case INTEGER -> in.getInt();
      case LONG -> in.getLong();
      case UNIQUE_ID -> new UUID(in.getLong(), in.getLong());
      case BYTES -> Arrays.copyOfRange(bytes, 1, bytes.length);
      default -> deserialize(bytes, classLoader);
    };
  }

  static byte[] serialize(Object object) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(object);
    }
    return bytes.toByteArray();
  }

  private Object deserialize(byte[] bytes, ClassLoader classLoader) throws IOException {
    if (bytes.length < SHORTEST_STREAM) {
      throw new IOException("it is too short for a Java stream");
    }
    ObjectInputStream in =
        new ObjectInputStream(new ByteArrayInputStream(bytes)) {
          @Override
          protected Class<?> resolveClass(ObjectStreamClass type)
              throws IOException, ClassNotFoundException {
            try {
              return Class.forName(type.getName(), false, classLoader);
            } catch (ClassNotFoundException e) {
              return super.resolveClass(type); // It knows the primitive types.
            }
          }

          @Override
          @SuppressWarnings(
              "deprecation") // Nothing else gives a proxy's class without an instance.
          protected Class<?> resolveProxyClass(String[] names) throws ClassNotFoundException {
            Class<?>[] interfaces = new Class<?>[names.length];
            ClassLoader owner = classLoader;
            for (int i = 0; i < names.length; i++) {
              interfaces[i] = Class.forName(names[i], false, classLoader);
              if (!Modifier.isPublic(interfaces[i].getModifiers())) {
                owner = interfaces[i].getClassLoader(); // Only its own loader can implement it.
              }
            }
            return Proxy.getProxyClass(owner, interfaces);
          }
        };
    SerialLimits limits =
        new SerialLimits(bytes.length, maxDepth, filter, in.getObjectInputFilter());
    in.setObjectInputFilter(limits);
    try {
      return in.readObject();
    } catch (IOException | ClassNotFoundException e) {
      throw new IOException(limits.refusal() == null ? e.toString() : limits.refusal(), e);
    }
  }

  /** UTF-8 turns half a surrogate pair into a question mark, which would merge two keys. */
  private static boolean hasLoneSurrogate(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))) {
        if (!Character.isSupplementaryCodePoint(text.codePointAt(i))) {
          return true;
        }
        i++;
      }
    }
    return false;
  }

  private static byte[] tagged(byte tag, byte[] body) {
    byte[] bytes = new byte[1 + body.length];
    bytes[0] = tag;
    System.arraycopy(body, 0, bytes, 1, body.length);
    return bytes;
  }
}
