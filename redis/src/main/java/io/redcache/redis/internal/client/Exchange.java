package io.redcache.redis.internal.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.redcache.remote.internal.server.StoreUnreachableException;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * One request on its way to a reply.
 *
 * <p>It is sent again only if that cannot apply a write twice: the server has said that it did not
 * run it, or it writes nothing. A write whose reply is lost fails, and may or may not have been
 * made.
 */
final class Exchange {
  private static final long PAUSE_NANOS = MILLISECONDS.toNanos(5);

  private final Topology topology;
  private final Request request;
  private final Deadline deadline;
  private Link link;
  private CompletableFuture<List<Object>> reply;
  private boolean withSource;
  private boolean asking;
  private boolean reconnected;

  /** Sends the request. */
  Exchange(Topology topology, Request request, Deadline deadline) {
    this(topology, request, deadline, false);
  }

  private Exchange(Topology topology, Request request, Deadline deadline, boolean withSource) {
    this.withSource = withSource;
    this.topology = topology;
    this.request = request;
    this.deadline = deadline;
    link = linkToMaster();
    reply = link.send(request, withSource, false, deadline);
  }

  /**
   * Sends a request for a caller that will not wait. A script goes as its source: if the server
   * refused its digest, the requests behind it would overtake it.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // The action is the only use.
  static void post(Topology topology, Request request, Deadline deadline, Runnable ifItFails) {
    new Exchange(topology, request, deadline, true)
        .reply.whenComplete(
            (answer, failure) -> {
              if (failure != null) {
                ifItFails.run();
              }
            });
  }

  Answer await() {
    for (boolean first = true; ; first = false) {
      try {
        Answer answer = link.await(reply, deadline);
        return first ? answer : answer.afterResending();
      } catch (Refusal refusal) {
        if (deadline.hasPassed() || !prepareToResend(refusal)) {
          throw refusal;
        }
      } catch (StoreUnreachableException lost) {
        if (request.writes() || deadline.hasPassed() || !reconnect()) {
          throw lost;
        }
      }
      reply = link.send(request, withSource, asking, deadline);
    }
  }

  private boolean prepareToResend(Refusal refusal) {
    switch (refusal.code()) {
      case "NOSCRIPT" -> withSource = true;
      case "MOVED", "ASK" -> {
        asking = refusal.code().equals("ASK");
        if (!asking) {
          topology.doubt();
        }
        link = topology.link(refusal.redirection(), deadline);
      }
      case "TRYAGAIN" -> {
        Deadline.pause(PAUSE_NANOS);
        asking = false;
        link = linkToMaster();
      }
      // We are still waiting, so it was not late: the server's clock has jumped.
      case "LATE" -> link.synchronize(deadline);
      case "READONLY" -> {
        link.close();
        return reconnect();
      }
      default -> {
        return false;
      }
    }
    return true;
  }

  private boolean reconnect() {
    if (reconnected) {
      return false;
    }
    reconnected = true;
    asking = false;
    topology.doubt();
    link = linkToMaster();
    return true;
  }

  private Link linkToMaster() {
    return topology.link(topology.masterOf(request, deadline), deadline);
  }
}
