/** A small Spring Boot shop under HTTP load, on RedCache and on Caffeine. Uses {@code cli}. */
@NullMarked
package io.redcache.lab.shop;

import org.jspecify.annotations.NullMarked;
