package io.redcache.spring.internal.methods;

import io.redcache.spring.internal.cache.MethodFailure;
import io.redcache.spring.internal.cache.ReactiveTransactions;
import io.redcache.spring.internal.cache.Transaction;
import java.lang.reflect.Method;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.core.KotlinDetector;
import org.springframework.core.MethodParameter;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxSink;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/**
 * A {@code Mono}, a {@code Flux}, or what Spring adapts to them, such as a Kotlin coroutine. A
 * {@code Flux} is cached as a list.
 *
 * <p>Spring reads the cache when the method is called, and so does this as a rule. Under full
 * protection or transactions each subscription reads it instead: a publisher that nobody subscribes
 * to must hold no lease, and only a subscriber brings a reactive transaction.
 */
final class PublisherShape implements Shape {
  private static final ReactiveAdapterRegistry ADAPTERS =
      ReactiveAdapterRegistry.getSharedInstance();

  private final ReactiveAdapter adapter;

  /** The rest of a call, for one subscriber. */
  private interface Rest {
    CompletableFuture<@Nullable Object> run(
        AsyncCall.Subscriber subscriber, @Nullable Transaction reactive);
  }

  private PublisherShape(ReactiveAdapter adapter) {
    this.adapter = adapter;
  }

  static @Nullable Shape of(Method method) {
    if (KotlinDetector.isSuspendingFunction(method)) {
      // Spring's proxy turns the coroutine into a publisher for its interceptors, and back.
      String declared = new MethodParameter(method, -1).getParameterType().getName();
      return of(declared.equals("kotlinx.coroutines.flow.Flow") ? Flux.class : Mono.class);
    }
    return of(method.getReturnType());
  }

  static @Nullable Shape of(Class<?> type) {
    ReactiveAdapter adapter = ADAPTERS.getAdapter(type);
    return adapter == null ? null : new PublisherShape(adapter);
  }

  @Override
  public @Nullable Object run(
      Invocation invocation, @Nullable Transaction transaction, Observations observations) {
    if (!invocation.reads().isEmpty()
        && (invocation.isFullyProtected() || invocation.isTransactionAware())) {
      return publish(
          invocation,
          (subscriber, reactive) -> {
            Transaction joined = reactive == null ? transaction : reactive;
            SyncCall sync = SyncCall.of(invocation, joined);
            return sync == null
                ? AsyncCall.start(invocation, joined, observations).finish(subscriber, null)
                : load(sync, invocation, subscriber);
          });
    }
    SyncCall sync = SyncCall.of(invocation, transaction);
    if (sync == null) {
      return AsyncCall.start(invocation, transaction, observations).presentAs(this);
    }
    CompletableFuture<@Nullable Object> loaded =
        load(sync, invocation, returned -> collect(returned, element -> {}, Context.empty()));
    return publish(invocation, (subscriber, reactive) -> loaded);
  }

  @Override
  public Object finish(AsyncCall call) {
    return publish(call.invocation(), call::finish);
  }

  private static CompletableFuture<@Nullable Object> load(
      SyncCall sync, Invocation invocation, AsyncCall.Subscriber subscriber) {
    return sync.runAsync(
        () ->
            subscriber.apply(
                Objects.requireNonNullElse(invocation.invoker().invoke(), Mono.empty())));
  }

  private Object publish(Invocation invocation, Rest rest) {
    Flux<Object> elements = Flux.create(sink -> new Subscription(invocation, sink).run(rest));
    return adapter.fromPublisher(adapter.isMultiValue() ? elements : elements.singleOrEmpty());
  }

  private CompletableFuture<@Nullable Object> collect(
      Object returned, Consumer<Object> eachElement, ContextView context) {
    Publisher<Object> source =
        returned instanceof Publisher<?> own
            ? Flux.<Object>from(own)
            : adapter.toPublisher(returned);
    Mono<Object> value =
        adapter.isMultiValue()
            ? Flux.from(source).doOnNext(eachElement).collectList().cast(Object.class)
            : Mono.from(source);
    return value.contextWrite(context).toFuture();
  }

  /** Passes on the elements of the method's own {@code Flux} as they come, or else the result. */
  private final class Subscription {
    private final Invocation invocation;
    private final FluxSink<Object> sink;
    private volatile boolean streamed;
    private volatile @Nullable Throwable ownFailure;

    Subscription(Invocation invocation, FluxSink<Object> sink) {
      this.invocation = invocation;
      this.sink = sink;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The sink hears of every outcome.
    void run(Rest rest) {
      Transaction reactive =
          invocation.isTransactionAware() ? ReactiveTransactions.current(sink.contextView()) : null;
      rest.run(this::subscribe, reactive).whenComplete(this::end);
    }

    private CompletableFuture<@Nullable Object> subscribe(Object returned) {
      boolean sync = Invocation.isSync(invocation.operations().get(0).declared());
      // A refresh may go on in the background while this subscriber gets the old value.
      CompletableFuture<@Nullable Object> value =
          collect(returned, sync ? element -> {} : this::stream, sink.contextView());
      // A load that others wait for goes on, and so does a Flux, of which a part was wanted.
      if (!sync && !adapter.isMultiValue() && !invocation.isFullyProtected()) {
        sink.onCancel(() -> value.cancel(false));
      }
      return value.whenComplete((unused, failure) -> ownFailure = failure);
    }

    private void stream(Object element) {
      streamed = true;
      sink.next(element);
    }

    private void end(@Nullable Object value, @Nullable Throwable failure) {
      // An old list cannot follow the first elements of a new one.
      Throwable error = failure == null && streamed ? ownFailure : failure;
      if (error != null) {
        if (!sink.isCancelled()) { // Reactor would log it as dropped.
          sink.error(MethodFailure.unwrap(error));
        }
        return;
      }
      if (!streamed && adapter.isMultiValue() && value instanceof Iterable<?> elements) {
        elements.forEach(sink::next);
      } else if (!streamed && value != null) {
        sink.next(value);
      }
      sink.complete();
    }
  }
}
