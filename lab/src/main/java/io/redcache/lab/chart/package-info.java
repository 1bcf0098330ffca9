/** Draws SVG charts. Uses no other package of the lab. */
@NullMarked
package io.redcache.lab.chart;

import org.jspecify.annotations.NullMarked;
