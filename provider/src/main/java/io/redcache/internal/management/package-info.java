/** The JMX beans. Uses {@code statistics}. */
@NullMarked
package io.redcache.internal.management;

import org.jspecify.annotations.NullMarked;
