package io.redcache.remote.internal.server;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A swap of an envelope's header, which leaves the bytes after it alone.
 *
 * @param expected the {@link Envelope#HEADER_BYTES} with which the stored envelope must begin
 * @param header what replaces them
 * @param keptUntil how long the server must keep the result, on the store's clock
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Retiming(byte[] expected, byte[] header, long keptUntil) {
  public boolean accepts(byte @Nullable [] stored) {
    return stored != null
        && stored.length >= expected.length
        && Arrays.equals(stored, 0, expected.length, expected, 0, expected.length);
  }

  public byte[] resultOver(byte[] stored) {
    byte[] result = stored.clone();
    System.arraycopy(header, 0, result, 0, header.length);
    return result;
  }
}
