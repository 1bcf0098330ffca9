package io.redcache.internal.load;

/** A caller's part in a load: it {@code leads} and must run it, or it follows and may wait. */
public record Claim<K>(Load<K> load, boolean leads) {}
