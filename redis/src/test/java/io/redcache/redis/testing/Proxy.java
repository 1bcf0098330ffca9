package io.redcache.redis.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A relay on 127.0.0.1 to one server, which loses or delays what a test picks out. */
public final class Proxy implements AutoCloseable {
  /** What becomes of the bytes that a client sends. */
  public enum Fate {
    /** The server runs them, and the connection drops before its reply. */
    REPLY_LOST,
    /** They wait for {@link #deliverHeld}, and the connection is silent from then on. */
    HELD
  }

  private record Trap(String text, Fate fate) {}

  private final int target;
  private final ServerSocket entrance;
  private final Queue<Socket> sockets = new ConcurrentLinkedQueue<>();
  private final AtomicReference<Trap> trap = new AtomicReference<>();
  private final CompletableFuture<Callable<String>> held = new CompletableFuture<>();
  private final Queue<String> sent = new ConcurrentLinkedQueue<>();
  private volatile String barred;

  public Proxy(RedisProcess server) throws IOException {
    target = server.port();
    entrance = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    spawn(this::accept);
  }

  public String uri() {
    return "redis://" + RedisProcess.HOST + ":" + entrance.getLocalPort();
  }

  /** Decides the fate of the next bytes that contain a text. */
  public void onNext(String text, Fate fate) {
    trap.set(new Trap(text, fate));
  }

  /** Drops every connection that sends a text, or none if it is null. */
  public void bar(@Nullable String text) {
    barred = text;
  }

  /** Passes on what was held, and returns the start of the server's reply. */
  public String deliverHeld() throws Exception {
    return held.get().call();
  }

  /** How often clients have sent a text. */
  public long count(String text) {
    return Pattern.compile(Pattern.quote(text)).matcher(String.join("", sent)).results().count();
  }

  @Override
  public void close() throws IOException {
    entrance.close();
    for (Socket socket : sockets) {
      socket.close();
    }
  }

  private Void accept() throws IOException {
    while (true) {
      Relay relay = new Relay(entrance.accept());
      spawn(relay::forward);
      spawn(relay::answer);
    }
  }

  private static void spawn(Callable<?> task) {
    Thread thread = new Thread(new FutureTask<>(task), "proxy");
    thread.setDaemon(true);
    thread.start();
  }

  /** One client's connection. */
  private final class Relay {
    private final Socket client;
    private final Socket server = new Socket(InetAddress.getLoopbackAddress(), target);
    private final CompletableFuture<String> withheldReply = new CompletableFuture<>();
    private volatile Fate fate;

    Relay(Socket client) throws IOException {
      this.client = client;
      client.setTcpNoDelay(true);
      server.setTcpNoDelay(true);
      sockets.addAll(List.of(client, server));
    }

    Void forward() throws IOException {
      try {
        for (String bytes = read(client); bytes != null; bytes = read(client)) {
          String bar = barred;
          if (bar != null && bytes.contains(bar)) {
            break;
          }
          sent.add(bytes);
          Trap armed = trap.get();
          if (armed != null && bytes.contains(armed.text()) && trap.compareAndSet(armed, null)) {
            fate = armed.fate();
          }
          if (fate == Fate.HELD) {
            hold(bytes);
            break;
          }
          write(server, bytes);
        }
        return null;
      } finally {
        if (fate != Fate.HELD) {
          server.close();
        }
      }
    }

    Void answer() throws IOException {
      try (client) {
        for (String bytes = read(server); bytes != null; bytes = read(server)) {
          if (fate == Fate.REPLY_LOST) {
            break;
          } else if (fate == Fate.HELD) {
            withheldReply.complete(bytes);
          } else {
            write(client, bytes);
          }
        }
        return null;
      }
    }

    private void hold(String bytes) {
      held.complete(
          () -> {
            write(server, bytes);
            return withheldReply.get();
          });
    }
  }

  private static @Nullable String read(Socket socket) throws IOException {
    byte[] buffer = new byte[1 << 16];
    int length = socket.getInputStream().read(buffer);
    return length < 0 ? null : new String(buffer, 0, length, ISO_8859_1);
  }

  private static void write(Socket socket, String bytes) throws IOException {
    socket.getOutputStream().write(bytes.getBytes(ISO_8859_1));
  }
}
