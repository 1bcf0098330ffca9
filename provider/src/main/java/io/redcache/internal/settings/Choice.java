package io.redcache.internal.settings;

/** A setting's value as it was written, and where. */
record Choice(String text, String origin) {}
