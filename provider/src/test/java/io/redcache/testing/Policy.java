package io.redcache.testing;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.function.Supplier;
import javax.cache.configuration.Factory;
import javax.cache.expiry.Duration;
import javax.cache.expiry.ExpiryPolicy;

/** An expiry policy of a class that the provider cannot know. */
public record Policy(
    Supplier<Duration> creation, Supplier<Duration> access, Supplier<Duration> update)
    implements ExpiryPolicy {

  public static Duration seconds(long seconds) {
    return new Duration(SECONDS, seconds);
  }

  /** Gives new entries a lifetime, and leaves it alone. */
  public static Policy created(long seconds) {
    return new Policy(() -> seconds(seconds), () -> null, () -> null);
  }

  @SuppressWarnings("DoNotCallSuggester") // Tests call it for the exception.
  public static Duration broken() {
    throw new IllegalStateException("a broken policy");
  }

  public Policy onCreation(Supplier<Duration> answer) {
    return new Policy(answer, access, update);
  }

  public Policy onAccess(Supplier<Duration> answer) {
    return new Policy(creation, answer, update);
  }

  public Policy onUpdate(Supplier<Duration> answer) {
    return new Policy(creation, access, answer);
  }

  public Factory<ExpiryPolicy> factory() {
    return () -> this;
  }

  @Override
  public Duration getExpiryForCreation() {
    return creation.get();
  }

  @Override
  public Duration getExpiryForAccess() {
    return access.get();
  }

  @Override
  public Duration getExpiryForUpdate() {
    return update.get();
  }
}
