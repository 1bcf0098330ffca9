/** What users of any shared store may implement or name. */
@NullMarked
package io.redcache.remote;

import org.jspecify.annotations.NullMarked;
