package io.redcache.redis.internal.client;

/** Where a server listens. It holds no secret, so it may be shown. */
record Address(String host, int port) {
  /** Reads the {@code host:port} of a redirection, in which no host means that of the sender. */
  static Address inRedirection(String text, Address sender) {
    int colon = text.lastIndexOf(':');
    return sender.sibling(text.substring(0, colon), Integer.parseInt(text.substring(colon + 1)));
  }

  Address sibling(String otherHost, int otherPort) {
    return new Address(otherHost.isEmpty() ? host : otherHost, otherPort);
  }

  @Override
  public String toString() {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }
}
