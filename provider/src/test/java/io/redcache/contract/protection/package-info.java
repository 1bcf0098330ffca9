/** Full protection, and the other ways to keep to one load at a time in bad conditions. */
package io.redcache.contract.protection;
