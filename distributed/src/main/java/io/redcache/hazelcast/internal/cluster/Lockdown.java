package io.redcache.hazelcast.internal.cluster;

import com.hazelcast.config.JavaSerializationFilterConfig;
import com.hazelcast.config.SerializationConfig;
import com.hazelcast.nio.serialization.DataSerializable;
import com.hazelcast.nio.serialization.HazelcastSerializationException;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * What every member and client that we configure has in place of Hazelcast's open defaults.
 *
 * <p>Hazelcast deserializes a foreign value before we see it, and three of its formats name a class
 * to instantiate: Java serialization, Compact and {@code DataSerializable}. Our values are byte
 * arrays and strings, so no class need pass.
 */
final class Lockdown {
  private Lockdown() {}

  /** Returns the class loader that the instance must be given too. */
  static ClassLoader apply(
      BiConsumer<String, String> properties, SerializationConfig serialization) {
    properties.accept("hazelcast.phone.home.enabled", "false");
    properties.accept("hazelcast.socket.bind.any", "false");
    JavaSerializationFilterConfig nothing = new JavaSerializationFilterConfig();
    nothing.getBlacklist().addPrefixes("");
    serialization.setJavaSerializationFilterConfig(nothing);

    return new RefusingLoader();
  }

  /**
   * Hazelcast has no filter for the other two in every release, but asks this for their classes.
   */
  private static final class RefusingLoader extends ClassLoader {
    private static final String READERS = "com.hazelcast.internal.serialization.impl.";
    private static final List<String> TRUSTED =
        List.of("com.hazelcast.", "io.redcache.hazelcast.internal.");

    RefusingLoader() {
      super(Lockdown.class.getClassLoader());
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      if (isAskedByReader() && !isTrusted(name)) {
        // After a ClassNotFoundException it would go on to the thread's class loader.
        throw new HazelcastSerializationException("RedCache does not deserialize " + name);
      }
      return super.loadClass(name, resolve);
    }

    private boolean isTrusted(String name) throws ClassNotFoundException {
      return TRUSTED.stream().anyMatch(name::startsWith)
          && DataSerializable.class.isAssignableFrom(super.loadClass(name, false));
    }

    private static boolean isAskedByReader() {
      return StackWalker.getInstance()
          .walk(
              frames ->
                  frames.anyMatch(
                      frame ->
                          frame.getClassName().startsWith(READERS)
                              && frame.getMethodName().startsWith("read")));
    }
  }
}
