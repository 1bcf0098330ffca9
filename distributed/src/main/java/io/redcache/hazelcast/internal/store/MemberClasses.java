package io.redcache.hazelcast.internal.store;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.hazelcast.cluster.Member;
import com.hazelcast.nio.serialization.HazelcastSerializationException;
import io.redcache.hazelcast.internal.cluster.Connection;
import io.redcache.hazelcast.internal.cluster.SharedMap;
import io.redcache.hazelcast.internal.member.Probe;
import io.redcache.internal.time.Nanos;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.ReentrantLock;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/**
 * Knows whether every member can run our entry processors. Each member is asked once, and one that
 * has joined counts as stock until it has answered.
 */
final class MemberClasses {
  private static final String EXECUTOR = "redcache-probe";
  private static final long RETRY_PERIOD = 5 * Nanos.SECOND;

  private final Connection connection;

  /** Any map: its calls are bounded in time, and a probe is made as one of them. */
  private final SharedMap calls;

  private final Map<UUID, Boolean> answers = new ConcurrentHashMap<>();
  private final ReentrantLock surveying = new ReentrantLock();
  private long nextSurvey = System.nanoTime();

  MemberClasses(Connection connection, SharedMap calls) {
    this.connection = connection;
    this.calls = calls;
  }

  /** Does no I/O. */
  boolean areEverywhere() {
    Set<Member> members = members();
    for (Member member : members) {
      if (!answers.getOrDefault(member.getUuid(), false)) {
        return false;
      }
    }
    return !members.isEmpty();
  }

  /** Asks the members that have not answered, unless another thread is doing so. Never fails. */
  void survey() {
    if (!surveying.tryLock()) {
      return;
    }
    try {
      Set<Member> members = members();
      answers.keySet().retainAll(members.stream().map(Member::getUuid).toList());
      for (Member member : members) {
        if (!answers.containsKey(member.getUuid()) && System.nanoTime() - nextSurvey >= 0) {
          ask(member);
        }
      }
    } finally {
      surveying.unlock();
    }
  }

  /** Whether a member could not read a step, and so did not run it. */
  static boolean isMissing(@Nullable Throwable e) {
    return e != null
        && (e instanceof HazelcastSerializationException
            || e instanceof LinkageError
            || isMissing(e.getCause()));
  }

  private void ask(Member member) {
    try {
      answers.put(member.getUuid(), calls.call(unused -> protocolOf(member)) == Probe.PROTOCOL);
    } catch (CacheException | LinkageError e) {
      if (isMissing(e)) {
        answers.put(member.getUuid(), false);
      } else {
        nextSurvey = System.nanoTime() + RETRY_PERIOD;
      }
    }
  }

  private int protocolOf(Member member) {
    try {
      return connection
          .instance()
          .getExecutorService(EXECUTOR)
          .submitToMember(new Probe(), member)
          .get(connection.timeoutNanos(), NANOSECONDS);
    } catch (ExecutionException | InterruptedException | TimeoutException e) {
      throw new IllegalStateException(e); // The map's call keeps an interrupt, and names the cause.
    }
  }

  private Set<Member> members() {
    try {
      return connection.instance().getCluster().getMembers();
    } catch (IllegalStateException stopped) {
      return Set.of();
    }
  }
}
