package dev.leasehold.source;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.leasehold.source.kafka.KafkaSource;
import dev.leasehold.source.postgres.PostgresOutbox;
import dev.leasehold.source.redis.RedisSource;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Opens sources by URI. The source's client library must be on the class path. */
public final class Sources {
    private Sources() {}

    /**
     * Opens a stream without connecting yet.
     *
     * @param uri {@code redis://…}, {@code rediss://…}, {@code kafka://…} or {@code jdbc:postgresql://…}
     */
    public static Source open(String uri, String stream) {
        if (uri.startsWith("redis://") || uri.startsWith("rediss://")) {
            return withClient("redis.clients:jedis", () -> RedisSource.open(uri, stream));
        }
        if (uri.startsWith("kafka://")) {
            return withClient("org.apache.kafka:kafka-clients", () -> KafkaSource.open(uri, stream));
        }
        if (uri.startsWith("jdbc:postgresql://")) {
            try {
                Class.forName("org.postgresql.Driver"); // Or its absence would look like an outage.
            } catch (ClassNotFoundException e) {
                throw missing("org.postgresql:postgresql", e);
            }
            return PostgresOutbox.open(uri, stream);
        }
        // The URI is not repeated: it may hold a password.
        throw new IllegalArgumentException(
                "a source URI begins with redis://, rediss://, kafka:// or jdbc:postgresql://");
    }

    /** The decoded {@code name=value} pairs after a URI's question mark. */
    public static Map<String, String> parameters(String uri) {
        Map<String, String> parameters = new HashMap<>();
        int mark = uri.indexOf('?');
        for (String pair : Splitter.on('&').omitEmptyStrings().split(mark < 0 ? "" : uri.substring(mark + 1))) {
            List<String> parts = Splitter.on('=').limit(2).splitToList(pair);
            try {
                parameters.put(parts.get(0), URLDecoder.decode(Iterables.get(parts, 1, ""), UTF_8));
            } catch (IllegalArgumentException quotesTheValue) {
                throw new IllegalArgumentException("a parameter of the source URI has a stray %; write it as %25");
            }
        }
        return parameters;
    }

    /** A URI without its parameters, checked to hold no credentials. */
    public static String address(String uri) {
        String address = Splitter.on('?').splitToList(uri).get(0);
        checkArgument(
                !address.contains("@") && !address.contains("="),
                "this source takes credentials and other settings as parameters: HOST:PORT…?name=value&name=value");
        return address;
    }

    private static Source withClient(String artifact, Supplier<Source> open) {
        try {
            return open.get();
        } catch (NoClassDefFoundError e) {
            throw missing(artifact, e);
        }
    }

    private static IllegalStateException missing(String artifact, Throwable cause) {
        return new IllegalStateException("add " + artifact + " to your dependencies to use this source", cause);
    }
}
