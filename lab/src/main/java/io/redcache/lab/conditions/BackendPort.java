package io.redcache.lab.conditions;

import io.redcache.lab.load.Backend;
import io.redcache.lab.load.Script;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

/** Lets other JVMs load from a backend in this one, so that they share its capacity. */
final class BackendPort implements AutoCloseable {
  private static final int LOADED = 1;

  private final ServerSocket entrance =
      new ServerSocket(0, 1_000, InetAddress.getLoopbackAddress());

  BackendPort(Backend backend) throws IOException {
    var unused =
        Script.inBackground(
            () -> {
              while (true) { // Until close makes this throw.
                Socket caller = entrance.accept();
                var unusedAnswer = Script.inBackground(() -> answer(caller, backend));
              }
            });
  }

  /** One load is one connection, which is closed without a word if the load fails. */
  static void load(int port) {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      if (socket.getInputStream().read() != LOADED) {
        throw new Backend.Failure();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  int port() {
    return entrance.getLocalPort();
  }

  @Override
  public void close() throws IOException {
    entrance.close();
  }

  private static boolean answer(Socket caller, Backend backend) throws IOException {
    try (caller) {
      backend.load(0, false);
      caller.getOutputStream().write(LOADED);
      return true;
    }
  }
}
