package io.redcache.internal.settings;

import io.redcache.CacheInspection;
import io.redcache.RedCacheConfiguration;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import javax.cache.expiry.EternalExpiryPolicy;

/**
 * One cache's settings in force, and where each came from. It does not change once it is made.
 *
 * <p>Choices are taken from the strongest to the weakest: live changes, code, the cache's own keys,
 * the defaults. The first choice for a setting closes it. A live change runs all of this again, so
 * defaults give way to it just as they would have at start-up.
 */
public final class Resolution<K, V> {
  private static final String CODE = "code";
  private static final String DEFAULT = "default";
  private static final String LIVE = "reconfigure";

  /** What a cache was created from. The choices are read once, since a source may change later. */
  private record Inputs<K, V>(
      String cacheName,
      RedCacheConfiguration<K, V> fromCode,
      List<Map<CacheKey, Choice>> own,
      List<Map<CacheKey, Choice>> defaults) {}

  private final Inputs<K, V> inputs;
  private final Map<CacheKey, String> changes;
  private final Set<CacheKey> open;
  private final Map<CacheKey, String> origins = new EnumMap<>(CacheKey.class);
  private RedCacheConfiguration<K, V> configuration;

  Resolution(String cacheName, RedCacheConfiguration<K, V> fromCode, List<Source> strongestFirst) {
    this(
        new Inputs<>(
            cacheName,
            fromCode.readOnlyCopy(),
            strongestFirst.stream().map(source -> source.settingsOf(cacheName)).toList(),
            strongestFirst.stream().map(Source::defaults).toList()),
        Map.of());
  }

  private Resolution(Inputs<K, V> inputs, Map<CacheKey, String> changes) {
    this.inputs = inputs;
    this.changes = changes;
    open = EnumSet.allOf(CacheKey.class);
    configuration =
        changes.isEmpty()
            ? inputs.fromCode()
            : LiveChanges.without(changes.keySet(), inputs.cacheName(), inputs.fromCode());
    open.stream()
        .filter(key -> key.chosenIn(configuration).isPresent())
        .forEach(key -> origins.put(key, CODE));
    if (hasOwnExpiryPolicy(configuration)) {
      origins.put(CacheKey.TTL, CODE);
      open.remove(CacheKey.IDLE_TIMEOUT);
    }
    changes.forEach((key, text) -> choose(key, new Choice(text, LIVE)));
    open.removeAll(origins.keySet());
    inputs.own().forEach(choices -> take(choices).forEach(this::choose));

    if (TimestampsRegion.isNamed(inputs.cacheName())) {
      TimestampsRegion.check(inputs.cacheName(), configuration);
      open.removeIf(key -> !TimestampsRegion.takesDefault(key));
    }
    if (configuration.getIdleTimeout().isPresent()) {
      // A lifetime that was meant for any cache would end logins that are in use.
      open.remove(CacheKey.TTL);
    }
    inputs.defaults().forEach(choices -> fillIn(take(choices)));
  }

  /** {@return a writable copy} */
  public RedCacheConfiguration<K, V> configuration() {
    return new RedCacheConfiguration<>(configuration);
  }

  /**
   * Returns these settings with live changes on top.
   *
   * @throws IllegalArgumentException naming the cache, the setting and the remedy
   */
  public Resolution<K, V> with(Map<String, String> more) {
    String cacheName = inputs.cacheName();
    Map<CacheKey, String> all = new TreeMap<>(changes);
    all.putAll(LiveChanges.parse(cacheName, more));
    Resolution<K, V> next = new Resolution<>(changes.isEmpty() ? settled() : inputs, all);
    Contradictions.check(cacheName, next.configuration);
    if (!next.configuration.getIdleTimeout().equals(configuration.getIdleTimeout())) {
      throw new IllegalArgumentException(
          "Cache '"
              + cacheName
              + "': this contradicts its idle-timeout, which cannot change while it runs");
    }
    next.keepOutageMode(this);
    return next;
  }

  /** Every setting by its key. Statistics can be switched in other ways, so the caller says. */
  public Map<String, CacheInspection.Setting> describe(boolean statistics) {
    Map<String, CacheInspection.Setting> described = new LinkedHashMap<>();
    for (CacheKey key : CacheKey.values()) {
      described.put(
          key.word(),
          new CacheInspection.Setting(
              key.valueIn(configuration).orElse("unset"), origins.getOrDefault(key, DEFAULT)));
    }
    BiConsumer<CacheKey, String> byCode =
        (key, value) -> described.put(key.word(), new CacheInspection.Setting(value, CODE));
    if (hasOwnExpiryPolicy(configuration)
        && !EternalExpiryPolicy.factoryOf().equals(configuration.getExpiryPolicyFactory())) {
      byCode.accept(CacheKey.TTL, "an expiry policy");
    }
    if (statistics != configuration.isStatisticsEnabled()) {
      byCode.accept(CacheKey.STATISTICS, String.valueOf(statistics));
    }
    if (configuration.getOnOutage().isEmpty()) {
      Choice implied = impliedOutageMode(Implied.loadsInOutage(inputs.cacheName(), configuration));
      described.put(
          CacheKey.ON_OUTAGE.word(), new CacheInspection.Setting(implied.text(), implied.origin()));
    }
    configuration
        .getMaximumWeight()
        .ifPresent(
            weight ->
                described.put(
                    "max-weight", new CacheInspection.Setting(String.valueOf(weight), CODE)));
    return Collections.unmodifiableMap(described);
  }

  /** Whether code chose an expiry policy other than through a lifetime or an idle timeout. */
  static boolean hasOwnExpiryPolicy(RedCacheConfiguration<?, ?> fromCode) {
    var filled = fromCode.withDefaults(new RedCacheConfiguration<>().setTimeToLive(Duration.ZERO));
    return filled.getTimeToLive().isEmpty() && filled.getIdleTimeout().isEmpty();
  }

  /** A store is built for what it does in an outage, so a new mode cannot imply anything else. */
  private void keepOutageMode(Resolution<K, V> before) {
    boolean loads = Implied.loadsInOutage(inputs.cacheName(), before.configuration);
    if (loads != Implied.loadsInOutage(inputs.cacheName(), configuration)) {
      choose(CacheKey.ON_OUTAGE, impliedOutageMode(loads));
    }
  }

  private static Choice impliedOutageMode(boolean loads) {
    return loads ? new Choice("load", "protection=full") : new Choice("fail", DEFAULT);
  }

  /** Leaves out the choices that gave way at start-up and could not take effect any later. */
  private Inputs<K, V> settled() {
    UnaryOperator<Map<CacheKey, Choice>> usable =
        choices -> {
          Map<CacheKey, Choice> kept = new TreeMap<>(choices);
          kept.keySet()
              .removeIf(key -> !LiveChanges.KEYS.contains(key) && !origins.containsKey(key));
          return kept;
        };
    return new Inputs<>(
        inputs.cacheName(),
        inputs.fromCode(),
        inputs.own().stream().map(usable).toList(),
        inputs.defaults().stream().map(usable).toList());
  }

  /** Applies one source's defaults, except those that contradict a stronger choice. */
  private void fillIn(Map<CacheKey, Choice> defaults) {
    RedCacheConfiguration<K, V> stronger = configuration;
    defaults.forEach(
        (key, choice) -> {
          if (Contradictions.find(key.set(stronger, choice.text())).isEmpty()) {
            choose(key, choice);
          }
        });
  }

  private void choose(CacheKey key, Choice choice) {
    configuration = key.set(configuration, choice.text());
    origins.put(key, choice.origin());
  }

  /** Keeps the choices whose setting is still open, and closes those settings. */
  private Map<CacheKey, Choice> take(Map<CacheKey, Choice> choices) {
    Map<CacheKey, Choice> taken = new TreeMap<>(choices);
    taken.keySet().retainAll(open);
    open.removeAll(taken.keySet());
    return taken;
  }
}
