package dev.leasehold.service;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.exc.ValueInstantiationException;
import com.google.common.primitives.Primitives;
import io.dropwizard.jackson.Jackson;
import io.dropwizard.jersey.validation.Validators;
import io.dropwizard.util.Duration;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.text.StringSubstitutor;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * Reads the service's YAML file. Dropwizard's reader would change secrets: it fills in variables before it parses, and
 * takes {@code 0755} or {@code 12e90} for a number. Here a value stays text until its key asks for something else, and no
 * error quotes one.
 */
final class ConfigFile {
    private final StringSubstitutor variables;

    private ConfigFile(Map<String, String> environment) {
        variables = new StringSubstitutor(environment)
                .setEnableUndefinedVariableException(true)
                .setDisableSubstitutionInValues(true);
    }

    static ServiceConfig read(Path file, Map<String, String> environment) throws IOException {
        checkArgument(!Files.isDirectory(file), "%s is a folder, not a configuration file", file);
        byte[] yaml = Files.readAllBytes(file);
        try {
            Node root = parse(yaml);
            if (root == null) {
                // A failed copy would otherwise start a service without its tokens.
                throw new IllegalArgumentException("the file has no keys; for the defaults, name no file");
            }
            return bind(new ConfigFile(environment).plain(root));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(file + ": " + e.getMessage(), e);
        }
    }

    private static @Nullable Node parse(byte[] yaml) {
        try {
            return new Yaml().compose(new UnicodeReader(new ByteArrayInputStream(yaml)));
        } catch (MarkedYAMLException quotesTheLine) {
            throw at(quotesTheLine.getProblemMark(), "not valid YAML: " + quotesTheLine.getProblem());
        } catch (YAMLException e) {
            throw new IllegalArgumentException(
                    e.getCause() instanceof CharacterCodingException ? "save the file as UTF-8" : e.getMessage(), e);
        }
    }

    /** Maps, lists and texts, with the variables filled in. */
    private Object plain(Node node) {
        if (node.isTwoStepsConstruction()) {
            throw at(node.getStartMark(), "an alias is inside its own anchor");
        } else if (node instanceof SequenceNode list) {
            return list.getValue().stream().map(this::plain).toList();
        } else if (node instanceof MappingNode mapping) {
            Map<Object, Object> entries = new LinkedHashMap<>();
            for (NodeTuple entry : mapping.getValue()) {
                Object key = plain(entry.getKeyNode());
                if (entry.getValueNode().getTag().equals(Tag.NULL)) {
                    throw at(entry.getKeyNode().getStartMark(), key + " has no value; give it one, or leave it out");
                }
                if (entries.put(key, plain(entry.getValueNode())) != null) {
                    throw at(entry.getKeyNode().getStartMark(), key + " is given twice");
                }
            }
            return entries;
        }
        try {
            return variables.replace(((ScalarNode) node).getValue());
        } catch (IllegalArgumentException unset) {
            String problem = String.valueOf(unset.getMessage()).replaceFirst(" \\(.*", "");
            throw at(node.getStartMark(), problem + "; set it in the environment");
        }
    }

    private static ServiceConfig bind(Object plain) {
        ServiceConfig config;
        try {
            config = Jackson.newObjectMapper()
                    .enable(
                            DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES,
                            DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
                    .convertValue(plain, ServiceConfig.class);
        } catch (IllegalArgumentException quotesTheValue) {
            throw quotesTheValue.getCause() instanceof JsonMappingException cause ? explain(cause) : quotesTheValue;
        }
        List<String> violations = Validators.newValidator().validate(config).stream()
                .map(violation -> violation.getPropertyPath() + " "
                        + violation.getMessage().replace("must not be null", "is missing"))
                .sorted()
                .toList();
        checkArgument(violations.isEmpty(), "%s", String.join("; ", violations));
        return config;
    }

    private static IllegalArgumentException explain(JsonMappingException error) {
        String path = error.getPath().stream()
                .map(step -> step.getFieldName() == null ? "[" + step.getIndex() + "]" : "." + step.getFieldName())
                .collect(Collectors.joining())
                .replaceFirst("^\\.", "");
        if (error instanceof UnrecognizedPropertyException unknown) {
            return new IllegalArgumentException("there is no key " + path + "; the keys there are "
                    + unknown.getKnownPropertyIds().stream()
                            .map(String::valueOf)
                            .sorted()
                            .collect(Collectors.joining(", ")));
        }
        Class<?> wanted = error instanceof ValueInstantiationException refused
                ? refused.getType().getRawClass()
                : error instanceof MismatchedInputException mismatch ? mismatch.getTargetType() : null;
        return new IllegalArgumentException(
                (path.isEmpty() ? "the file" : path) + (wanted == null ? " is malformed" : " must be " + name(wanted)));
    }

    private static String name(Class<?> type) {
        if (type.isEnum()) {
            return Stream.of(type.getEnumConstants())
                    .map(constant -> constant.toString().toLowerCase(Locale.ROOT))
                    .collect(Collectors.joining(" or "));
        } else if (Collection.class.isAssignableFrom(type)) {
            return "a list, such as [a, b]";
        } else if (Number.class.isAssignableFrom(Primitives.wrap(type))) {
            return "a whole number";
        }
        return Map.<Class<?>, String>of(
                        String.class, "one text",
                        Boolean.class, "true or false",
                        Duration.class, "a number and a unit, such as 30s")
                .getOrDefault(type, "keys and values, each with a colon and a plain space between them");
    }

    private static IllegalArgumentException at(Mark place, String problem) {
        return new IllegalArgumentException("line " + (place.getLine() + 1) + ": " + problem);
    }
}
