/**
 * Removal and expiry by tag. Uses {@code store} and {@code time}.
 *
 * <p>A removal touches no entry. It leaves a numbered <i>mark</i> for its tag, and each tagged
 * entry records the number that was current when its value began to be made. An entry is invalid
 * once one of its tags has a later mark. {@link io.redcache.internal.tags.Marks} holds the marks
 * and makes that one check, and {@link io.redcache.internal.tags.TagCheckedStore} applies it to
 * every entry that leaves the store.
 *
 * <p>Forgetting errs on the safe side. When a mark is dropped for lack of room, every tagged entry
 * older than it is invalid. When a shared log is lost, its successor has another epoch, and no
 * entry of the old epoch is valid.
 */
@NullMarked
package io.redcache.internal.tags;

import org.jspecify.annotations.NullMarked;
