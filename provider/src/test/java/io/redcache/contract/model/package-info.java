/** Random histories against a model of the rules. Uses the public API and {@code testing}. */
@NullMarked
package io.redcache.contract.model;

import org.jspecify.annotations.NullMarked;
