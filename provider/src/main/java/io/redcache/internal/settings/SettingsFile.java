package io.redcache.internal.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Properties;
import javax.cache.CacheException;

/** Reads a properties file in UTF-8. */
final class SettingsFile {
  static final int MAX_BYTES = 1 << 20;

  /** The byte-order mark, and the zero-width space that comes with text pasted from a web page. */
  private static final String INVISIBLE = "[\\uFEFF\\u200B]";

  /** Pasted text has no-break spaces, which {@link Properties} would take for part of a key. */
  private static final String ANY_SPACE = "\\p{Zs}";

  private SettingsFile() {}

  static Properties read(URI uri, ClassLoader classLoader) {
    try (InputStream in = ManagerUri.open(uri, classLoader)) {
      return parse(uri.toString(), in.readNBytes(MAX_BYTES + 1));
    } catch (IOException e) {
      throw new CacheException(
          uri + ": cannot read this settings file (" + e + "); expected a properties file", e);
    }
  }

  static Properties parse(String source, byte[] bytes) throws IOException {
    if (bytes.length > MAX_BYTES) {
      throw new CacheException(source + ": too large; expected a settings file of at most 1 MB");
    }
    Properties properties = new Properties();
    try {
      String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      properties.load(new StringReader(text.replaceAll(INVISIBLE, "").replaceAll(ANY_SPACE, " ")));
    } catch (CharacterCodingException e) {
      throw new CacheException(source + ": not UTF-8 text; save the file as UTF-8", e);
    } catch (IllegalArgumentException e) {
      throw new CacheException(source + ": expected four hex digits after \\u", e);
    }
    // Another provider's file, left over from a migration, would silently give eternal caches.
    if (!properties.isEmpty()
        && properties.stringPropertyNames().stream().noneMatch(Keys::isOurs)) {
      throw new CacheException(
          source + ": no key begins with redcache.; expected lines like redcache.defaults.ttl=10m");
    }
    return properties;
  }
}
