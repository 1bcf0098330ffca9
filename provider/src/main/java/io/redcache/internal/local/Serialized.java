package io.redcache.internal.local;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.util.ArrayList;
import java.util.List;

/**
 * An object in serialized form. The bytes never leave this JVM, so the class descriptors are kept
 * beside them as objects. That saves writing and parsing them, and gives back the very classes that
 * went in, whichever loader they came from.
 */
final class Serialized {
  private static final int INITIAL_BYTES = 256;

  private final byte[] bytes;

  /** In the order in which the stream meets them. */
  private final List<ObjectStreamClass> classes;

  private Serialized(byte[] bytes, List<ObjectStreamClass> classes) {
    this.bytes = bytes;
    this.classes = classes;
  }

  static Serialized of(Object object) throws IOException {
    ByteArrayOutputStream buffer = new ByteArrayOutputStream(INITIAL_BYTES);
    List<ObjectStreamClass> classes = new ArrayList<>();
    try (ObjectOutputStream out =
        new ObjectOutputStream(buffer) {
          @Override
          protected void writeClassDescriptor(ObjectStreamClass descriptor) {
            classes.add(descriptor);
          }

          @Override
          protected void annotateProxyClass(Class<?> proxy) {
            classes.add(ObjectStreamClass.lookupAny(proxy));
          }
        }) {
      out.writeObject(object);
    }
    return new Serialized(buffer.toByteArray(), List.copyOf(classes));
  }

  int length() {
    return bytes.length;
  }

  Object read() throws IOException, ClassNotFoundException {
    try (ObjectInputStream in =
        new ObjectInputStream(new ByteArrayInputStream(bytes)) {
          private int next;

          @Override
          protected ObjectStreamClass readClassDescriptor() {
            return classes.get(next++);
          }

          @Override
          protected Class<?> resolveClass(ObjectStreamClass descriptor) {
            return descriptor.forClass();
          }

          @Override
          protected Class<?> resolveProxyClass(String[] interfaces) {
            return classes.get(next++).forClass();
          }
        }) {
      return in.readObject();
    }
  }
}
