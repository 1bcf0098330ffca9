package io.redcache.internal.settings;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** What a manager's URI stands for: a settings file, a Hazelcast file, or just a name. */
public final class ManagerUri {
  private static final Pattern FILE = Pattern.compile("(?i)(file|classpath|jar):.*");
  private static final Pattern HAZELCAST_FILE = Pattern.compile("(?i).*\\.(xml|ya?ml)");

  /** The JDK would fetch {@code jar:http:} and {@code jar:file://host} over the network. */
  private static final Pattern LOCAL_ARCHIVE = Pattern.compile("(?i)(file|nested):(?!//[^/]).*");

  private ManagerUri() {}

  /** {@return whether the URI is opened: its scheme is file, classpath or jar} */
  public static boolean isFile(URI uri) {
    return FILE.matcher(uri.toString()).matches();
  }

  /** {@return whether the URI is an XML or YAML file, which is Hazelcast's to read and not ours} */
  public static boolean isHazelcastFile(URI uri) {
    return isFile(uri) && HAZELCAST_FILE.matcher(uri.toString()).matches();
  }

  /**
   * Opens a URI for which {@link #isFile} holds. It never uses the network.
   *
   * @throws IOException if the file is missing, unreadable or on another host
   */
  public static InputStream open(URI uri, ClassLoader classLoader) throws IOException {
    String path = uri.getSchemeSpecificPart();
    try {
      if (uri.getScheme().equalsIgnoreCase("file")) {
        return Files.newInputStream(uri.isOpaque() ? Path.of(path) : Path.of(uri));
      }
      if (uri.getScheme().equalsIgnoreCase("classpath")) {
        InputStream resource = classLoader.getResourceAsStream(path.replaceFirst("^/+", ""));
        if (resource == null) {
          throw new FileNotFoundException("not on the class path");
        }
        return resource;
      }
      if (!LOCAL_ARCHIVE.matcher(path).matches()) {
        throw new IOException("only an archive on this machine is opened");
      }
      URLConnection connection = uri.toURL().openConnection();
      connection.setUseCaches(false); // A cached archive would stay open for ever.
      return connection.getInputStream();
    } catch (IllegalArgumentException e) {
      throw new IOException(e.getMessage(), e);
    }
  }
}
