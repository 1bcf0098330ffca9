/**
 * A service with tenants, logins and a transaction, written to be copied. Its settings are in
 * {@code shop.yml}. It uses nothing else of the lab.
 */
@NullMarked
package io.redcache.lab.shop.service;

import org.jspecify.annotations.NullMarked;
