package io.redcache.internal.load;

import io.redcache.internal.context.CacheContext;
import io.redcache.internal.pipeline.Pipeline;
import io.redcache.internal.refresh.Elections;

/** The four steps of one cache's loads: claim, run, end, and wait. */
public record Loading<K, V>(
    Loads<K> loads, LoadRunner<K, V> runner, LoadResults<K, V> results, Waits<K, V> waits) {

  public static <K, V> Loading<K, V> of(
      CacheContext<K, V> context, Pipeline<K, V> pipeline, Elections<K> elections) {
    Loads<K> loads = new Loads<>(context, elections);
    LoadResults<K, V> results = new LoadResults<>(context, pipeline, elections, loads);
    LoadRunner<K, V> runner = new LoadRunner<>(context, results);
    return new Loading<>(loads, runner, results, new Waits<>(context, loads, runner));
  }
}
