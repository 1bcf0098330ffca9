/**
 * Named situations with targets, most of them on a simulated clock against the real provider. Uses
 * {@code cache}, {@code chart}, {@code cli} and {@code load}.
 */
@NullMarked
package io.redcache.lab.scenario;

import org.jspecify.annotations.NullMarked;
