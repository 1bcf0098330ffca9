package io.redcache.remote.internal.json;

import com.fasterxml.jackson.annotation.JsonTypeInfo;

/** A type whose JSON names its subclass in Jackson's own way. */
@JsonTypeInfo(use = JsonTypeInfo.Id.CLASS)
public interface Extensible {}
