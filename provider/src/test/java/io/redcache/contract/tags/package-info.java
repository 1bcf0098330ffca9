/** Settings for one call, and removal and expiry by tag. */
package io.redcache.contract.tags;
