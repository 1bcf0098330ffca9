package io.redcache.hazelcast.faults;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A stretch of network in front of a loopback port. While it is cut, what is sent is lost. */
final class Link implements AutoCloseable {
  private final ServerSocket entrance = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private volatile boolean cut;

  private interface Work {
    void run() throws IOException;
  }

  Link(int targetPort) throws IOException {
    inBackground(
        () -> {
          while (!entrance.isClosed()) {
            Socket near = entrance.accept();
            inBackground(() -> connect(near, targetPort));
          }
        });
  }

  int port() {
    return entrance.getLocalPort();
  }

  void cut() {
    cut = true;
  }

  /** Carries new connections again. The old ones have lost bytes, so they are closed. */
  void mend() throws IOException {
    hangUp();
    cut = false;
  }

  @Override
  public void close() throws IOException {
    entrance.close();
    hangUp();
  }

  private void hangUp() throws IOException {
    for (Socket socket : Set.copyOf(sockets)) {
      sockets.remove(socket);
      socket.close();
    }
  }

  private void connect(Socket near, int targetPort) throws IOException {
    try (near;
        Socket far = new Socket(InetAddress.getLoopbackAddress(), targetPort)) {
      sockets.addAll(Set.of(near, far));
      inBackground(() -> carry(far, near));
      carry(near, far);
    }
  }

  private void carry(Socket from, Socket to) throws IOException {
    try (to) {
      to.setTcpNoDelay(true);
      InputStream in = from.getInputStream();
      byte[] buffer = new byte[8192];
      boolean broken = false;
      for (int count; (count = in.read(buffer)) >= 0 && !(broken && !cut); ) {
        broken |= cut;
        if (!broken) {
          to.getOutputStream().write(buffer, 0, count);
        }
      }
    }
  }

  private static void inBackground(Work work) {
    Thread thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (IOException expected) {
                // One end hung up, which is how every connection ends.
              }
            });
    thread.setDaemon(true);
    thread.start();
  }
}
