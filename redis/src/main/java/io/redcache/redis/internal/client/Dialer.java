package io.redcache.redis.internal.client;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.api.StatefulConnection;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.metrics.CommandLatencyRecorder;
import io.lettuce.core.protocol.ProtocolVersion;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.NettyCustomizer;
import io.netty.channel.Channel;
import io.netty.handler.flush.FlushConsolidationHandler;
import io.netty.handler.ssl.SslHandler;
import io.redcache.remote.internal.server.StoreUnreachableException;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/**
 * Opens links and logs in on them.
 *
 * <p>Lettuce is never told a password, and its own handshake is empty. When that handshake fails it
 * closes the channel, and then at times reports the closing instead of the server's answer, which
 * would make a wrong password look like an outage.
 */
final class Dialer implements AutoCloseable {
  private static final int OLDEST_VERSION = 7;
  private static final int COMMANDS_PER_FLUSH = 256;

  /** A link, and how its server describes itself. */
  record Greeted(Link link, boolean inCluster, boolean isMaster) {}

  private final RedisSettings settings;
  private final ClientResources resources;
  private final RedisClient lettuce;
  private final Set<Link> links = ConcurrentHashMap.newKeySet();

  /** What callers wait for while they connect. Once Lettuce shuts down, it may never end them. */
  private final Set<CompletableFuture<?>> connecting = ConcurrentHashMap.newKeySet();

  private volatile boolean closed;

  /** Why the latest TLS handshake failed, which Lettuce may report as a mere loss of the link. */
  private volatile @Nullable Throwable tlsFailure;

  Dialer(RedisSettings settings) {
    this.settings = settings;
    resources =
        ClientResources.builder()
            .commandLatencyRecorder(CommandLatencyRecorder.disabled())
            .nettyCustomizer(
                new NettyCustomizer() {
                  @Override
                  public void afterChannelInitialized(Channel channel) {
                    prepare(channel);
                  }
                })
            .build();
    lettuce = RedisClient.create(resources);
    lettuce.setOptions(
        ClientOptions.builder()
            .autoReconnect(false)
            .disconnectedBehavior(ClientOptions.DisconnectedBehavior.REJECT_COMMANDS)
            .protocolVersion(ProtocolVersion.RESP2)
            .pingBeforeActivateConnection(false)
            .timeoutOptions(TimeoutOptions.builder().timeoutCommands(false).build())
            .socketOptions(
                SocketOptions.builder()
                    .connectTimeout(settings.firstTimeout())
                    .keepAlive(true)
                    .build())
            .sslOptions(settings.tls())
            .build());
  }

  Greeted server(Address address, Deadline deadline) {
    return dial(address, deadline, this::openPlain, (link, connection) -> greet(link, deadline));
  }

  /** A link for subscriptions, which {@code wire} gives its listeners. */
  Link subscriber(
      Address address,
      Deadline deadline,
      BiConsumer<Link, StatefulRedisPubSubConnection<byte[], byte[]>> wire) {
    return dial(
        address,
        deadline,
        uri -> lettuce.connectPubSubAsync(ByteArrayCodec.INSTANCE, uri),
        (link, connection) -> {
          wire.accept(link, connection);
          return greet(link, deadline).link();
        });
  }

  /** Asks a Sentinel one question. */
  Answer askSentinel(Address address, Request question, Deadline deadline) {
    return dial(
        address,
        deadline,
        this::openPlain,
        (link, connection) -> {
          logIn(link, settings.sentinelLogin(), RedisKeys.SENTINEL_PASSWORD.name(), deadline);
          Answer answer = link.call(question, deadline);
          link.close();
          return answer;
        });
  }

  /**
   * Closes the links first, because Lettuce logs a warning for one that it closes a second time.
   */
  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The threads are daemons, and end by themselves.
  public void close() {
    closed = true;
    connecting.forEach(wait -> wait.completeExceptionally(closedFailure()));
    List<Link> open = List.copyOf(links);
    open.forEach(Link::close);
    CompletableFuture.allOf(
            open.stream().map(Link::whenClosed).toArray(CompletableFuture<?>[]::new))
        .thenComposeAsync(released -> lettuce.shutdownAsync(0, 2, SECONDS))
        .whenCompleteAsync((done, failure) -> resources.shutdown(0, 2, SECONDS));
  }

  static CacheException closedFailure() {
    return new CacheException("The connection to Redis was closed with its cache manager");
  }

  private void requireOpen() {
    if (closed) {
      throw closedFailure();
    }
  }

  private void prepare(Channel channel) {
    // Commands of concurrent callers share a system call, here and in the server.
    channel.pipeline().addFirst(new FlushConsolidationHandler(COMMANDS_PER_FLUSH, true));
    SslHandler tls = channel.pipeline().get(SslHandler.class);
    if (tls != null) {
      var unused = tls.handshakeFuture().addListener(handshake -> tlsFailure = handshake.cause());
    }
  }

  private Greeted greet(Link link, Deadline deadline) {
    Answer hello =
        logIn(link, settings.login(), RedisKeys.PASSWORD.name() + " or the URI", deadline);
    if (hello.field("mode").equals("sentinel")) {
      throw new CacheException(
          link.address()
              + " is a Sentinel; write "
              + RedisKeys.URI.name()
              + " as redis-sentinel://host:port#master");
    }
    String version = hello.field("version");
    if (version.matches("\\d\\..*") && version.charAt(0) - '0' < OLDEST_VERSION) {
      throw new CacheException(
          "Redis at %s has version %s; RedCache needs %d or later"
              .formatted(link.address(), version, OLDEST_VERSION));
    }
    if (settings.uri().database() != 0) {
      link.call(Request.of("SELECT").add(settings.uri().database()), deadline);
    }
    link.synchronize(deadline);
    return new Greeted(
        link, hello.field("mode").equals("cluster"), hello.field("role").equals("master"));
  }

  private static Answer logIn(Link link, Login login, String where, Deadline deadline) {
    // In RESP3 a subscriber cannot mistake a message for the reply to a command.
    Request hello = Request.of("HELLO").add(3);
    if (login.user() != null || login.password() != null) {
      hello
          .add("AUTH")
          .add(Objects.requireNonNullElse(login.user(), "default"))
          .add(Objects.requireNonNullElse(login.password(), ""));
    }
    try {
      return link.call(hello, deadline);
    } catch (Refusal e) {
      if (e.isTransient()) {
        throw e;
      }
      // Only the code is shown, because a server or a proxy may echo what it was sent.
      throw new CacheException(
          "Redis at %s refused the login of %s (%s); check the user, and the password in %s"
              .formatted(link.address(), login, e.code(), where));
    }
  }

  private CompletionStage<StatefulRedisConnection<byte[], byte[]>> openPlain(RedisURI uri) {
    return lettuce.connectAsync(ByteArrayCodec.INSTANCE, uri);
  }

  /** Connects and begins a conversation. If that fails, the link is closed. */
  @SuppressWarnings("FutureReturnValueIgnored") // Nobody waits for a link to be forgotten.
  private <C extends StatefulConnection<byte[], byte[]>, T> T dial(
      Address address,
      Deadline deadline,
      Function<RedisURI, CompletionStage<C>> opener,
      BiFunction<Link, C, T> conversation) {
    try {
      C connection = connect(address, deadline, opener);
      Link link = new Link(address, connection);
      links.add(link);
      link.whenClosed().thenRun(() -> links.remove(link));
      try {
        requireOpen();
        return conversation.apply(link, connection);
      } catch (RuntimeException e) {
        link.close();
        throw e;
      }
    } catch (StoreUnreachableException e) {
      for (Throwable cause = tlsFailure; cause != null; cause = cause.getCause()) {
        if (cause instanceof GeneralSecurityException) {
          tlsFailure = null;
          throw new CacheException(
              "TLS to Redis at %s failed: %s; check the host's name, and %s"
                  .formatted(address, cause.getMessage(), RedisKeys.CA_FILE.name()),
              cause);
        }
      }
      throw e;
    }
  }

  @SuppressWarnings("CollectionUndefinedEquality") // Futures are told apart by identity.
  private <C extends StatefulConnection<byte[], byte[]>> C connect(
      Address address, Deadline deadline, Function<RedisURI, CompletionStage<C>> opener) {
    RedisURI uri =
        RedisURI.Builder.redis(address.host(), address.port())
            .withSsl(settings.uri().tls())
            .withTimeout(settings.firstTimeout())
            .build();
    uri.setLibraryName("");
    uri.setLibraryVersion("");
    requireOpen();
    CompletableFuture<C> opening = CompletableFuture.completedFuture(uri).thenCompose(opener);
    CompletableFuture<C> wait = opening.copy();
    connecting.add(wait);
    try {
      requireOpen();
      return deadline.await(wait);
    } catch (ExecutionException | TimeoutException e) {
      requireOpen(); // Lettuce's shutdown closes the connection.
      CompletableFuture<?> unused = opening.thenCompose(StatefulConnection::closeAsync);
      Throwable root = e;
      while (root.getCause() != null) {
        root = root.getCause();
      }
      throw new StoreUnreachableException(
          "Cannot connect to Redis at %s: %s; check %s"
              .formatted(address, root, RedisKeys.URI.name()),
          e);
    } finally {
      connecting.remove(wait);
    }
  }
}
