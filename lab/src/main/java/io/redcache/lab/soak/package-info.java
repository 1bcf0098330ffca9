/** Long mixed work under a small heap, to find leaks. Uses {@code cache} and {@code cli}. */
@NullMarked
package io.redcache.lab.soak;

import org.jspecify.annotations.NullMarked;
