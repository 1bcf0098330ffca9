package io.redcache.remote.internal.json;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.AnnotationIntrospector;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.AnnotatedMethod;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.introspect.NopAnnotationIntrospector;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.jsontype.TypeDeserializer;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import java.io.IOException;
import java.lang.annotation.Annotation;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Document;

/** Jackson 2, which Spring Boot 3 brings. It maps fields, so that no private state is lost. */
final class Jackson2 implements Jackson {
  private final JsonMapper mapper;

  Jackson2(TypedValues values) {
    mapper =
        JsonMapper.builder()
            .findAndAddModules()
            .annotationIntrospector(
                AnnotationIntrospector.pair(new WithoutTypeIds(), new OpenProperties(values)))
            .visibility(PropertyAccessor.ALL, Visibility.NONE)
            .visibility(PropertyAccessor.FIELD, Visibility.ANY)
            .visibility(PropertyAccessor.CREATOR, Visibility.ANY)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
            .build();
  }

  @Override
  public byte[] write(Document document) throws IOException {
    return mapper.writeValueAsBytes(document);
  }

  @Override
  public Document read(byte[] json) throws IOException {
    return mapper.readValue(json, Document.class);
  }

  /** A value is stored with its class already, and Jackson's own id would pass no check. */
  @SuppressWarnings("serial") // Our mapper is never serialized.
  private static final class WithoutTypeIds extends JacksonAnnotationIntrospector {
    @Override
    protected <A extends Annotation> @Nullable A _findAnnotation(Annotated place, Class<A> kind) {
      return kind == JsonTypeInfo.class ? null : super._findAnnotation(place, kind);
    }
  }

  /** Hands each property that is not plain to {@link TypedValues}. */
  @SuppressWarnings("serial") // Our mapper is never serialized.
  private static final class OpenProperties extends NopAnnotationIntrospector {
    private final TypedValues values;

    OpenProperties(TypedValues values) {
      this.values = values;
    }

    @Override
    public @Nullable Object findSerializer(Annotated place) {
      return isOpen(place) ? new Writer(values) : null;
    }

    @Override
    public @Nullable Object findDeserializer(Annotated place) {
      return isOpen(place) ? new Reader(values) : null;
    }

    private static boolean isOpen(Annotated place) {
      if (place instanceof AnnotatedMethod setter && setter.getParameterCount() == 1) {
        return !JsonTypes.isPlain(setter.getParameterType(0).getRawClass());
      }
      return place instanceof AnnotatedMember && !JsonTypes.isPlain(place.getType().getRawClass());
    }
  }

  private static final class Writer extends JsonSerializer<Object> {
    private final TypedValues values;

    Writer(TypedValues values) {
      this.values = values;
    }

    @Override
    public void serialize(Object value, JsonGenerator json, SerializerProvider context)
        throws IOException {
      values.write(value, new Generator(json, context));
    }

    @Override
    public void serializeWithType(
        Object value, JsonGenerator json, SerializerProvider context, TypeSerializer unused)
        throws IOException {
      serialize(value, json, context);
    }
  }

  private static final class Reader extends JsonDeserializer<Object> {
    private final TypedValues values;

    Reader(TypedValues values) {
      this.values = values;
    }

    @Override
    public @Nullable Object deserialize(JsonParser json, DeserializationContext context)
        throws IOException {
      return values.read(new Parser(json, context));
    }

    @Override
    public @Nullable Object deserializeWithType(
        JsonParser json, DeserializationContext context, TypeDeserializer unused)
        throws IOException {
      return deserialize(json, context);
    }
  }

  private record Generator(JsonGenerator json, SerializerProvider context) implements Out {
    @Override
    public void startArray() throws IOException {
      json.writeStartArray();
    }

    @Override
    public void endArray() throws IOException {
      json.writeEndArray();
    }

    @Override
    public void write(@Nullable Object value) throws IOException {
      context.defaultSerializeValue(value, json);
    }
  }

  private record Parser(JsonParser json, DeserializationContext context) implements In {
    @Override
    public boolean isNull() {
      return json.hasToken(JsonToken.VALUE_NULL);
    }

    @Override
    public boolean isArray() {
      return json.hasToken(JsonToken.START_ARRAY);
    }

    @Override
    public boolean next() throws IOException {
      JsonToken token = json.nextToken();
      return token != null && token != JsonToken.END_ARRAY;
    }

    @Override
    public <T> T read(Class<T> type) throws IOException {
      return context.readValue(json, type);
    }
  }
}
