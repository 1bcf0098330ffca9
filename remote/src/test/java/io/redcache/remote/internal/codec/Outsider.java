package io.redcache.remote.internal.codec;

import io.redcache.remote.internal.json.Extensible;

/** A subclass of an allowed type, in a package that the JSON codec's tests do not allow. */
public record Outsider() implements Extensible {}
