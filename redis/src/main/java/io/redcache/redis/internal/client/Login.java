package io.redcache.redis.internal.client;

import org.jspecify.annotations.Nullable;

/** A user and a password. With no user the server takes its default one. */
record Login(@Nullable String user, @Nullable String password) {
  static final Login NONE = new Login(null, null);

  @Override
  public String toString() {
    return user == null ? "the default user" : "user '" + user + "'";
  }
}
