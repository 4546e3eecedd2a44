package dev.leasehold.events;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.base.Ascii;
import dev.leasehold.source.NewEvent;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Takes an event's key from a named field of its record, such as {@code customer}. The name may differ in letter case
 * where that leaves no doubt. Needs {@code com.fasterxml.jackson.core:jackson-core}.
 */
public record KeyField(String name) {
    private static final JsonFactory JSON = new JsonFactory();

    /**
     * An event whose value is this JSON object, unchanged, and whose key is the field's text or number.
     *
     * @throws IllegalArgumentException if it is not one JSON object, or the field is missing, empty or not a scalar
     */
    public NewEvent eventOf(String json) {
        List<String> names = new ArrayList<>();
        List<@Nullable String> values = new ArrayList<>();
        readObject(json, names, values);
        return NewEvent.of(checkKey(values.get(indexIn(names))), json);
    }

    /** An event without a key, whose value has been checked to be one JSON object. */
    public static NewEvent keyless(String json) {
        readObject(json, new ArrayList<>(), new ArrayList<>());
        return NewEvent.of(null, json);
    }

    /** Which of a record's fields or columns this is. */
    public int indexIn(List<String> names) {
        Predicate<String> matches = names.contains(name) ? name::equals : name::equalsIgnoreCase;
        int[] found = IntStream.range(0, names.size())
                .filter(i -> matches.test(names.get(i)))
                .toArray();
        if (found.length != 1) {
            throw new IllegalArgumentException((found.length == 0 ? "no" : "more than one") + " field is named \""
                    + name + "\"; the fields are: " + Ascii.truncate(String.join(", ", names), 300, "..."));
        }
        return found[0];
    }

    /** Refuses a field's value that cannot serve as a key: all such records would end up in one partition. */
    public String checkKey(@Nullable String value) {
        if (value == null || value.isBlank()) {
            throw new IllegalArgumentException(
                    "the key field \"" + name + "\" is " + (value == null ? "not a text or a number" : "empty"));
        }
        return value;
    }

    private static void readObject(String json, List<String> names, List<@Nullable String> scalars) {
        try (JsonParser parser = JSON.createParser(json)) {
            checkArgument(parser.nextToken() == JsonToken.START_OBJECT, "the record is not a JSON object");
            while (parser.nextToken() == JsonToken.FIELD_NAME) {
                names.add(parser.currentName());
                JsonToken value = parser.nextToken();
                scalars.add(value.isScalarValue() && value != JsonToken.VALUE_NULL ? parser.getText() : null);
                parser.skipChildren();
            }
            checkArgument(parser.nextToken() == null, "something follows the JSON object");
        } catch (JsonProcessingException e) {
            // Jackson's message goes on to describe its own state, in brackets.
            String problem = e.getOriginalMessage().replaceAll("(?s) \\((start marker|for \\w+ starting) at .*", "");
            throw new IllegalArgumentException("the record is not valid JSON: " + problem, e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
