package dev.leasehold.service.problem;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import io.dropwizard.jackson.Jackson;
import java.util.Objects;
import java.util.stream.Collectors;

/** Reads request bodies strictly, since a misspelt field must not change what an operator's order means. */
public final class JsonBodies {
    private JsonBodies() {}

    public static ObjectMapper mapper() {
        return Jackson.newMinimalObjectMapper()
                .registerModule(new JavaTimeModule())
                .registerModule(new Jdk8Module())
                .disable(
                        SerializationFeature.WRITE_DATES_AS_TIMESTAMPS,
                        SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
                .enable(
                        DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES,
                        DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
                .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT);
    }

    /** In terms of the document, which it calls {@code subject}, and without the names of classes. */
    public static String explain(JsonProcessingException error, String subject) {
        if (error instanceof UnrecognizedPropertyException unknown) {
            return subject + " has an unknown field \"" + unknown.getPropertyName() + "\"; known are "
                    + unknown.getKnownPropertyIds();
        } else if (error instanceof MismatchedInputException mismatch) {
            String field = mismatch.getPath().stream()
                    .map(JsonMappingException.Reference::getFieldName)
                    .filter(Objects::nonNull)
                    .collect(Collectors.joining("."));
            return field.isEmpty()
                    ? subject + " must be one JSON object"
                    : "the field \"" + field + "\" is missing or has a value of the wrong kind";
        } else if (error.getCause() instanceof IllegalArgumentException illegal) {
            return String.valueOf(illegal.getMessage());
        } else if (error.getCause() instanceof NullPointerException) {
            return subject + " has a null where a value belongs";
        }
        return subject + " is not valid JSON: " + error.getOriginalMessage().replaceFirst(" \\(start marker.*", "");
    }
}
