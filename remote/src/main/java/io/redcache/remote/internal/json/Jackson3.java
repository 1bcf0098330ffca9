package io.redcache.remote.internal.json;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.annotation.Annotation;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Document;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.AnnotationIntrospector;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.introspect.Annotated;
import tools.jackson.databind.introspect.AnnotatedMember;
import tools.jackson.databind.introspect.AnnotatedMethod;
import tools.jackson.databind.introspect.JacksonAnnotationIntrospector;
import tools.jackson.databind.introspect.NopAnnotationIntrospector;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.jsontype.TypeDeserializer;
import tools.jackson.databind.jsontype.TypeSerializer;

/** Jackson 3, which Spring Boot 4 brings. It maps fields, so that no private state is lost. */
final class Jackson3 implements Jackson {
  private final JsonMapper mapper;

  Jackson3(TypedValues values) {
    mapper =
        JsonMapper.builder()
            .findAndAddModules()
            .annotationIntrospector(
                AnnotationIntrospector.pair(new WithoutTypeIds(), new OpenProperties(values)))
            .changeDefaultVisibility(
                all ->
                    all.with(Visibility.NONE)
                        .withFieldVisibility(Visibility.ANY)
                        .withCreatorVisibility(Visibility.ANY)
                        .withScalarConstructorVisibility(Visibility.ANY))
            .enable(MapperFeature.ALLOW_FINAL_FIELDS_AS_MUTATORS)
            .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
            .disable(
                EnumFeature.WRITE_ENUMS_USING_TO_STRING, EnumFeature.READ_ENUMS_USING_TO_STRING)
            .build();
  }

  @Override
  public byte[] write(Document document) {
    return mapper.writeValueAsBytes(document);
  }

  @Override
  public Document read(byte[] json) {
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
    public @Nullable Object findSerializer(MapperConfig<?> config, Annotated place) {
      return isOpen(place) ? new Writer(values) : null;
    }

    @Override
    public @Nullable Object findDeserializer(MapperConfig<?> config, Annotated place) {
      return isOpen(place) ? new Reader(values) : null;
    }

    private static boolean isOpen(Annotated place) {
      if (place instanceof AnnotatedMethod setter && setter.getParameterCount() == 1) {
        return !JsonTypes.isPlain(setter.getParameterType(0).getRawClass());
      }
      return place instanceof AnnotatedMember && !JsonTypes.isPlain(place.getType().getRawClass());
    }
  }

  private static final class Writer extends ValueSerializer<Object> {
    private final TypedValues values;

    Writer(TypedValues values) {
      this.values = values;
    }

    @Override
    public void serialize(Object value, JsonGenerator json, SerializationContext context) {
      try {
        values.write(value, new Generator(json, context));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void serializeWithType(
        Object value, JsonGenerator json, SerializationContext context, TypeSerializer unused) {
      serialize(value, json, context);
    }
  }

  private static final class Reader extends ValueDeserializer<Object> {
    private final TypedValues values;

    Reader(TypedValues values) {
      this.values = values;
    }

    @Override
    public @Nullable Object deserialize(JsonParser json, DeserializationContext context) {
      try {
        return values.read(new Parser(json, context));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public @Nullable Object deserializeWithType(
        JsonParser json, DeserializationContext context, TypeDeserializer unused) {
      return deserialize(json, context);
    }
  }

  private record Generator(JsonGenerator json, SerializationContext context) implements Out {
    @Override
    public void startArray() {
      json.writeStartArray();
    }

    @Override
    public void endArray() {
      json.writeEndArray();
    }

    @Override
    public void write(@Nullable Object value) {
      context.writeValue(json, value);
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
    public boolean next() {
      JsonToken token = json.nextToken();
      return token != null && token != JsonToken.END_ARRAY;
    }

    @Override
    public <T> T read(Class<T> type) {
      return context.readValue(json, type);
    }
  }
}
