package io.redcache.spring;

import static io.redcache.spring.Backend.failing;
import static io.redcache.spring.SharedApplication.bean;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import io.redcache.spring.Products.Sku;
import io.redcache.spring.Products.Style;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Loads and waits show in traces. */
class ObservationsTest {
  private static final String OBSERVED = "observed";
  private static final List<Observation.Context> ended = new CopyOnWriteArrayList<>();

  private final ObservationRegistry registry = bean(ObservationRegistry.class);
  private final Products products = bean(Products.class);
  private final Sku id = Sku.in(OBSERVED);

  static final class Recorder implements ObservationHandler<Observation.Context> {
    @Override
    public boolean supportsContext(Observation.Context context) {
      return true;
    }

    @Override
    public void onStop(Observation.Context context) {
      if (context.getLowCardinalityKeyValues().stream()
          .anyMatch(tag -> tag.getValue().equals(OBSERVED))) {
        ended.add(context);
      }
    }
  }

  @BeforeEach
  void forget() {
    ended.clear();
  }

  @ParameterizedTest
  @EnumSource
  void aLoadAndAWaitAreObservedAndAHitIsNot(Style style) {
    Backend backend = new Backend();
    var callers = List.of(style.start(products, id, backend), style.start(products, id, backend));

    backend.answer("value");
    callers.forEach(Backend::join);
    style.read(products, id, backend);

    Backend.await("both observations", () -> ended.size() >= 2);
    assertThat(ended)
        .map(Observation.Context::getName)
        .containsExactlyInAnyOrder("redcache.load", "redcache.wait");
    assertThat(ended).noneMatch(context -> context.toString().contains(id.key()));
  }

  @ParameterizedTest
  @EnumSource
  void aLoadBelongsToItsRequestAndShowsTheMethodsFailure(Style style) {
    RuntimeException down = new IllegalStateException("backend down");
    Observation request = Observation.createNotStarted("request", registry);

    assertThatThrownBy(() -> request.observe(() -> style.read(products, id, failing(down))))
        .isSameAs(down);

    assertThat(ended)
        .singleElement()
        .satisfies(
            load -> {
              assertThat(load.getParentObservation()).isSameAs(request);
              assertThat(load.getError()).isSameAs(down);
            });
  }

  @Test
  void whatTheMethodDoesBelongsToItsLoad() {
    Supplier<String> current = () -> registry.getCurrentObservation().getContext().getName();
    var methods = bean(FullProtectionTest.Methods.class);

    assertThat(methods.around(id, current)).isEqualTo("redcache.load");
    assertThat(methods.syncAround(id.sibling(), current)).isEqualTo("redcache.load");
  }
}
