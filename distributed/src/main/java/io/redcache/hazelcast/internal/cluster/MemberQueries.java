package io.redcache.hazelcast.internal.cluster;

import com.hazelcast.client.HazelcastClientNotActiveException;
import com.hazelcast.client.impl.clientside.HazelcastClientProxy;
import com.hazelcast.client.impl.protocol.ClientMessage;
import com.hazelcast.client.impl.protocol.codec.ClientGetDistributedObjectsCodec;
import com.hazelcast.client.impl.protocol.codec.MCGetMemberConfigCodec;
import com.hazelcast.client.impl.spi.impl.ClientInvocation;
import com.hazelcast.config.Config;
import com.hazelcast.config.InvalidConfigurationException;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.internal.config.MemberDomConfigProcessor;
import com.hazelcast.internal.util.XmlUtil;
import com.hazelcast.map.IMap;
import com.hazelcast.map.impl.MapService;
import java.io.StringReader;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.w3c.dom.Document;
import org.xml.sax.InputSource;

/**
 * What the members know of a map. A client's public methods cannot tell, so it sends two requests
 * of Hazelcast's client protocol itself. Both only read.
 */
public final class MemberQueries {
  private static final Pattern MAP = Pattern.compile("<map name=.*?</map>", Pattern.DOTALL);

  private MemberQueries() {}

  /** The members' configuration of maps, with what was added while they ran. */
  public static Config configuration(HazelcastInstance instance) {
    if (!(instance instanceof HazelcastClientProxy client)) {
      return instance.getConfig();
    }
    String xml =
        MCGetMemberConfigCodec.decodeResponse(ask(client, MCGetMemberConfigCodec.encodeRequest()));
    // Only the maps: the rest may have masked secrets, or elements of another release or edition.
    String maps = MAP.matcher(xml).results().map(MatchResult::group).collect(Collectors.joining());
    Config config = new Config();
    try {
      // XmlConfigBuilder would compile Hazelcast's schema for each cache that is opened.
      InputSource source = new InputSource(new StringReader("<hazelcast>" + maps + "</hazelcast>"));
      Document document =
          XmlUtil.getNsAwareDocumentBuilderFactory().newDocumentBuilder().parse(source);
      new MemberDomConfigProcessor(true, config).buildConfig(document.getDocumentElement());
    } catch (Exception e) {
      throw new InvalidConfigurationException("The members' configuration is unreadable", e);
    }
    return config;
  }

  static boolean hasMap(HazelcastInstance instance, String name) {
    if (!(instance instanceof HazelcastClientProxy client)) {
      return instance.getDistributedObjects().stream()
          .anyMatch(object -> object instanceof IMap && object.getName().equals(name));
    }
    // A client's getDistributedObjects opens every object, and fails on Hazelcast's JCache caches.
    return ClientGetDistributedObjectsCodec.decodeResponse(
            ask(client, ClientGetDistributedObjectsCodec.encodeRequest()))
        .stream()
        .anyMatch(
            object ->
                object.getServiceName().equals(MapService.SERVICE_NAME)
                    && object.getName().equals(name));
  }

  private static ClientMessage ask(HazelcastClientProxy proxy, ClientMessage request) {
    var client = proxy.client;
    if (client == null) {
      throw new HazelcastClientNotActiveException();
    }
    return new ClientInvocation(client, request, null).invoke().joinInternal();
  }
}
