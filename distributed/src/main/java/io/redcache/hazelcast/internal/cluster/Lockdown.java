package io.redcache.hazelcast.internal.cluster;

import com.hazelcast.config.JavaSerializationFilterConfig;
import com.hazelcast.config.SerializationConfig;
import java.util.function.BiConsumer;

/** What every member and client that we configure has in place of Hazelcast's open defaults. */
final class Lockdown {
  private Lockdown() {}

  static void apply(BiConsumer<String, String> properties, SerializationConfig serialization) {
    properties.accept("hazelcast.phone.home.enabled", "false");
    properties.accept("hazelcast.socket.bind.any", "false");
    // Hazelcast deserializes a foreign value before we see it. Ours are byte arrays, which it does
    // not filter, so no class need pass.
    JavaSerializationFilterConfig nothing = new JavaSerializationFilterConfig();
    nothing.getBlacklist().addPrefixes("");
    serialization.setJavaSerializationFilterConfig(nothing);
  }
}
