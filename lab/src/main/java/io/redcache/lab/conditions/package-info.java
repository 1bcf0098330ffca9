/**
 * Full protection in bad conditions, in one JVM and across three. Uses {@code load} and {@code
 * cluster}.
 */
@NullMarked
package io.redcache.lab.conditions;

import org.jspecify.annotations.NullMarked;
