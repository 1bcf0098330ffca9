package io.redcache.testing;

import org.junit.jupiter.api.Tag;

/** The base of the suites that hold for every store. */
@Tag("contract")
public abstract class ContractFixture extends CacheFixture {}
