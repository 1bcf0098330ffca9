/**
 * Speed, memory and hit ratio, each as a ratio to the peers in the same run. Uses {@code cache} and
 * {@code cli}.
 */
@NullMarked
package io.redcache.lab.bench;

import org.jspecify.annotations.NullMarked;
