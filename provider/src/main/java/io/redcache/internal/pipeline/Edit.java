package io.redcache.internal.pipeline;

import io.redcache.EntrySettings;
import io.redcache.internal.context.CacheContext;
import io.redcache.internal.expiry.Attempt;
import io.redcache.internal.refresh.Miss;
import io.redcache.internal.store.Entry;
import io.redcache.internal.store.TagLog;
import io.redcache.internal.store.Tags;
import io.redcache.internal.tags.Marks;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An operation's view of one key, and its description of what should happen. The view is the
 * specification's, in which an entry is live or absent. Nothing happens until {@link Pipeline}
 * commits the edit.
 */
final class Edit<K, V> {
  enum Action {
    NONE,

    /** Tells the expiry policy of a read. */
    ACCESS,

    /** A write that may be the one an early miss asked for. */
    PUT,

    /** Any other write by a caller. */
    SET,

    /** Stores what a loader returned, which may be nothing, without the writer. */
    LOAD,

    REMOVE,

    /** Drops whatever is left of an entry that is not live, without the writer. */
    PURGE,
    /** Ends the lifetime now, without the writer. */
    EXPIRE
  }

  /** As many as a call and a policy can give together. */
  private static final int MAX_TAGS = 32;

  final K key;

  /** The instant at which the entry was judged live or not. */
  final long now;

  /** The entry that was found, or guessed, whatever its age. */
  final @Nullable Entry found;

  final @Nullable Entry live;

  /** How far removals by tag had come. */
  final TagLog.Position marks;

  Action action = Action.NONE;
  @Nullable V value;
  @Nullable Object packed;
  @Nullable EntrySettings settings;
  @Nullable Attempt attempt;

  /** The writer's own miss, after which a removal by tag beats the value. */
  @Nullable Attempt madeSince;

  /** Whether a read missed early, if the writer's own lease tells. */
  @Nullable Boolean renews;

  /** The miss of a put that comes too late to be stored. */
  @Nullable Miss<K> overtaken;

  /** Whether the operation counts as a hit or a miss. */
  boolean lookedUp;

  /** Whether the new value may derive from the old one, or from a load. */
  boolean derived;

  /** The entry that was worked out for this edit. */
  @Nullable Entry result;

  /** Whether user code has run since {@link #now}, so that a lifetime must start later. */
  boolean tookTime;

  private final CacheContext<K, V> context;

  Edit(CacheContext<K, V> context, K key, @Nullable Entry entry, long now) {
    this.context = context;
    this.key = key;
    this.now = now;
    found = entry;
    marks = context.marks().position();
    live = entry != null && entry.isLive(now) ? entry : null;
  }

  boolean exists() {
    return live != null;
  }

  /** As {@link #exists}, counted as a hit or a miss. */
  boolean lookUp() {
    lookedUp = true;
    return exists();
  }

  @Nullable V oldValue() {
    return live == null ? null : context.valueOf(live);
  }

  /** Compares the live value. A mismatch counts as a read of it. */
  boolean matches(V expected) {
    if (!lookUp()) {
      return false;
    }
    action = Action.ACCESS;
    return expected.equals(oldValue());
  }

  void store(Action how, @Nullable V newValue, @Nullable Object newPacked) {
    action = how;
    value = newValue;
    packed = newPacked;
  }

  void remove() {
    store(Action.REMOVE, null, null);
  }

  void purge() {
    store(Action.PURGE, null, null);
  }

  boolean changesNothing() {
    return action == Action.NONE || action == Action.ACCESS;
  }

  V newValue() {
    return Objects.requireNonNull(value);
  }

  /** The call's tags and the policy's. A write that cannot name any keeps those of the entry. */
  @Nullable Tags tags(@Nullable EntrySettings policy) {
    Entry old = action == Action.PUT || settings != null ? null : predecessor();
    Tags kept = old == null ? null : old.tags();
    if (kept == null && policy == null && settings == null) {
      return null;
    }
    Set<String> names = new LinkedHashSet<>(policy == null ? List.of() : policy.getTags());
    names.addAll(settings == null ? List.of() : settings.getTags());
    if (kept != null) {
      kept.names().stream().takeWhile(name -> names.size() < MAX_TAGS).forEach(names::add);
    }
    return names.isEmpty() ? null : stamp(List.copyOf(names), kept);
  }

  /** A refresh has one even if its entry was reclaimed while it ran. */
  private @Nullable Entry predecessor() {
    if (action != Action.LOAD) {
      return live;
    }
    return found == null && attempt != null ? attempt.seen() : found;
  }

  private Tags stamp(List<String> names, @Nullable Tags kept) {
    Marks known = context.marks();
    if (madeSince != null) {
      return known.stamp(names, madeSince.marks(), madeSince.at());
    }
    Tags stamped = derived || kept != null ? known.stamp(names, marks, now) : known.stamp(names);
    // A mark may have come after the old entry was judged live, and before this edit began.
    return kept != null && live != null && known.reach(live)
        ? new Tags(names, kept.since())
        : stamped;
  }
}
