package io.redcache.contract.jcache;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.redcache.testing.Backend;
import io.redcache.testing.ContractFixture;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import javax.cache.CacheManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which URIs are opened, and which are just names. */
class ManagerUriTest extends ContractFixture {
  @Test
  void aNullUriIsTheDefaultOne() {
    assertThat(caches.manager().getURI()).isEqualTo(caches.provider().getDefaultURI());
    assertThat(manager(caches.provider().getDefaultURI())).isSameAs(caches.manager());
  }

  @Test
  void aJarUriIsReadAsSettings(@TempDir Path folder) throws IOException {
    Path jar = folder.resolve("my app.jar");
    try (var out = new JarOutputStream(Files.newOutputStream(jar))) {
      out.putNextEntry(new JarEntry("caches.properties"));
      out.write("redcache.caches.declared.ttl=30s".getBytes(UTF_8));
    }

    CacheManager manager = manager(URI.create("jar:" + jar.toUri() + "!/caches.properties"));

    assertThat(manager.getCacheNames()).containsExactly("declared");
  }

  @Test
  void anHttpUriIsJustAName() throws IOException {
    try (var server = ServerSocketChannel.open()) {
      server
          .bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
          .configureBlocking(false);
      URI uri = URI.create("http://127.0.0.1:" + server.socket().getLocalPort() + "/a.properties");

      assertThat(manager(uri).getURI()).isEqualTo(uri);

      assertThat(server.accept()).isNull();
    }
  }

  private CacheManager manager(URI uri) {
    return caches
        .provider()
        .getCacheManager(
            uri, caches.manager().getClassLoader(), Backend.CURRENT.managerProperties());
  }
}
