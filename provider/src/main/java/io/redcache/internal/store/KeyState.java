package io.redcache.internal.store;

import org.jspecify.annotations.Nullable;

/** A key's entry and lease, as an election left them. */
public record KeyState(@Nullable Entry entry, @Nullable Lease lease) {
  public boolean grants(LeaseRequest request) {
    return lease != null && lease.id() == request.lease().id();
  }
}
