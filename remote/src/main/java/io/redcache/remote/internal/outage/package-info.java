/**
 * Carrying on while a shared store cannot be reached. {@link
 * io.redcache.remote.internal.outage.OutageStore} has the design note. Uses {@code server}.
 */
@NullMarked
package io.redcache.remote.internal.outage;

import org.jspecify.annotations.NullMarked;
