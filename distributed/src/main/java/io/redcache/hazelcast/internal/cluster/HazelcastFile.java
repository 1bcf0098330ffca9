package io.redcache.hazelcast.internal.cluster;

import com.hazelcast.client.HazelcastClient;
import com.hazelcast.client.config.ClientConfig;
import com.hazelcast.client.config.ClientConfigRecognizer;
import com.hazelcast.client.config.XmlClientConfigBuilder;
import com.hazelcast.client.config.YamlClientConfigBuilder;
import com.hazelcast.config.Config;
import com.hazelcast.config.ConfigRecognizer;
import com.hazelcast.config.ConfigStream;
import com.hazelcast.config.MemberConfigRecognizer;
import com.hazelcast.config.XmlConfigBuilder;
import com.hazelcast.config.YamlConfigBuilder;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import io.redcache.internal.settings.ManagerUri;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.Locale;
import java.util.function.Supplier;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/** A member or client that the user's XML or YAML file describes. Nothing is added to it. */
final class HazelcastFile implements Target {
  private static final int MAX_BYTES = 1 << 20;

  private final URI uri;
  private final boolean client;
  private final Supplier<HazelcastInstance> starter;
  private final String description;

  HazelcastFile(URI uri, ClassLoader classLoader) {
    this.uri = uri;
    boolean xml = uri.toString().toLowerCase(Locale.ROOT).endsWith(".xml");
    try (InputStream file = ManagerUri.open(uri, classLoader)) {
      byte[] bytes = file.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw new IOException("it is larger than 1 MB");
      }
      client = isFor(new ClientConfigRecognizer(), bytes);
      InputStream in = new ByteArrayInputStream(bytes);
      if (client) {
        ClientConfig config =
            xml ? new XmlClientConfigBuilder(in).build() : new YamlClientConfigBuilder(in).build();
        starter = () -> HazelcastClient.newHazelcastClient(config);
        description = "the cluster of " + uri + " at " + config.getNetworkConfig().getAddresses();
      } else {
        Config config = xml ? new XmlConfigBuilder(in).build() : new YamlConfigBuilder(in).build();
        // Given another root, the YAML builder returns the defaults: a member open to the network.
        if (!isFor(new MemberConfigRecognizer(), bytes)) {
          throw new IOException("expected settings under the root hazelcast or hazelcast-client");
        }
        starter = () -> Hazelcast.newHazelcastInstance(config);
        description = "the Hazelcast member of " + uri;
      }
    } catch (Exception e) {
      throw new CacheException(uri + ": cannot read this Hazelcast file (" + origin(e) + ")", e);
    }
  }

  private static boolean isFor(ConfigRecognizer kind, byte[] file) throws Exception {
    return kind.isRecognized(new ConfigStream(new ByteArrayInputStream(file), file.length));
  }

  /** Only the innermost cause gives the line of a syntax error. */
  private static Throwable origin(Throwable e) {
    return e.getCause() == null ? e : origin(e.getCause());
  }

  @Override
  public HazelcastInstance start() {
    return starter.get();
  }

  @Override
  public String describe() {
    return description;
  }

  @Override
  public boolean isOurClient() {
    return client;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof HazelcastFile that && uri.equals(that.uri);
  }

  @Override
  public int hashCode() {
    return uri.hashCode();
  }
}
