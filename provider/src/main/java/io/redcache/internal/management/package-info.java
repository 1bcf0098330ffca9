/**
 * An operator's view of a cache: inspection, live changes and the JMX beans. Only {@code jcache}
 * and the starter use it.
 */
@NullMarked
package io.redcache.internal.management;

import org.jspecify.annotations.NullMarked;
