package io.redcache.hazelcast;

import java.io.IOException;

/**
 * The {@linkplain io.redcache.remote.Codec codec of any shared store}, under the name that release
 * 1.0.0 gave it. A class may implement either.
 */
public interface Codec extends io.redcache.remote.Codec {
  @Override
  byte[] encode(Object object) throws IOException;

  @Override
  Object decode(byte[] bytes, Class<?> type, ClassLoader classLoader) throws IOException;
}
