/**
 * What the lab's programs share on the command line: options, tables and exit codes. Uses no other
 * package of the lab.
 */
@NullMarked
package io.redcache.lab.cli;

import org.jspecify.annotations.NullMarked;
