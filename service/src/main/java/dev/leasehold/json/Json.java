package dev.leasehold.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Writes records, maps, collections and scalars as JSON; anything else becomes its text. It uses Jackson's streaming
 * layer alone, because setting up an {@code ObjectMapper} would add a third to the time of a short command.
 */
public final class Json {
    private static final JsonFactory FACTORY = new JsonFactory();
    private static final ClassValue<List<Field>> FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            List<Field> fields = new ArrayList<>();
            for (var component : type.getRecordComponents()) {
                Method accessor = component.getAccessor();
                accessor.setAccessible(true);
                fields.add(new Field(new SerializedString(component.getName()), accessor));
            }
            return List.copyOf(fields);
        }
    };

    private record Field(SerializableString name, Method accessor) {}

    private Json() {}

    /** The value on one line. */
    public static String text(Object value) {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = FACTORY.createGenerator(text)) {
            write(json, value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    /** The value on one line, in UTF-8. */
    public static byte[] bytes(Object value) {
        return text(value).getBytes(UTF_8);
    }

    /** Writes the value in UTF-8, and closes the stream. */
    public static void write(OutputStream out, Object value) throws IOException {
        try (JsonGenerator json = FACTORY.createGenerator(out)) {
            write(json, value);
        }
    }

    /** The record's fields in order, to change or add to before they are written. */
    public static Map<String, @Nullable Object> fields(Record record) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        FIELDS.get(record.getClass()).forEach(field -> fields.put(field.name().getValue(), read(field, record)));
        return fields;
    }

    private static void write(JsonGenerator json, @Nullable Object value) throws IOException {
        if (value == null || value instanceof String || value instanceof Number || value instanceof Boolean) {
            json.writeObject(value);
        } else if (value instanceof Record) {
            json.writeStartObject();
            for (Field field : FIELDS.get(value.getClass())) {
                json.writeFieldName(field.name());
                write(json, read(field, value));
            }
            json.writeEndObject();
        } else if (value instanceof Map<?, ?> map) {
            json.writeStartObject();
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                json.writeFieldName(entry.getKey().toString());
                write(json, entry.getValue());
            }
            json.writeEndObject();
        } else if (value instanceof Collection<?> items) {
            json.writeStartArray();
            for (Object item : items) {
                write(json, item);
            }
            json.writeEndArray();
        } else if (value instanceof Optional<?> optional) {
            write(json, optional.orElse(null));
        } else {
            json.writeString(value.toString());
        }
    }

    private static @Nullable Object read(Field field, Object record) {
        try {
            return field.accessor().invoke(record);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot read " + field.accessor(), e);
        }
    }
}
