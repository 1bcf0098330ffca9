package io.redcache.redis.testing;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** A self-signed certificate for 127.0.0.1 and its key, as PEM files. It is its own authority. */
public record Certificate(Path file, Path keyFile) {
  private static final String SECRET = "throwaway";

  public static Certificate createIn(Path folder) throws IOException, GeneralSecurityException {
    Path store = folder.resolve("store.p12");
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(
        List.of("-J-XX:TieredStopAtLevel=1", "-genkeypair", "-alias", "test", "-keyalg", "EC"));
    command.addAll(
        List.of("-dname", "CN=test", "-ext", "san=ip:" + RedisProcess.HOST, "-startdate", "-1d"));
    command.addAll(List.of("-storepass", SECRET, "-keystore", store.toString()));
    new ProcessBuilder(command).start().onExit().join();
    KeyStore keys = KeyStore.getInstance(store.toFile(), SECRET.toCharArray());
    return new Certificate(
        write(
            folder.resolve("certificate.pem"),
            "CERTIFICATE",
            keys.getCertificate("test").getEncoded()),
        write(
            folder.resolve("key.pem"),
            "PRIVATE KEY",
            keys.getKey("test", SECRET.toCharArray()).getEncoded()));
  }

  /** Starts a server that speaks TLS on its {@link RedisProcess#sparePort}. */
  public RedisProcess startServer(boolean demandsClientCertificate) {
    return RedisProcess.start(
        "tls-port $SPARE",
        "tls-cert-file \"" + file + "\"",
        "tls-key-file \"" + keyFile + "\"",
        "tls-ca-cert-file \"" + file + "\"",
        "tls-auth-clients " + (demandsClientCertificate ? "yes" : "no"));
  }

  private static Path write(Path path, String kind, byte[] bytes) throws IOException {
    String text = Base64.getMimeEncoder(64, "\n".getBytes(US_ASCII)).encodeToString(bytes);
    return Files.writeString(
        path, "-----BEGIN %s-----\n%s\n-----END %1$s-----\n".formatted(kind, text));
  }
}
