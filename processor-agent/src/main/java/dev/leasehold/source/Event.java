package dev.leasehold.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An event as it was read from a stream. */
public interface Event {
    int partition();

    /** The place just after this event. */
    Position position();

    /** Events with the same key arrive in order; those with none have no order. */
    @Nullable
    String key();

    /** The key's bytes, for Kafka topics whose keys are not text. */
    default byte @Nullable [] keyBytes() {
        String key = key();
        return key == null ? null : key.getBytes(UTF_8);
    }

    /** The value itself, not a copy. Empty for a tombstone. */
    byte[] value();

    /** Whether this is a Kafka record with no value. */
    default boolean isTombstone() {
        return false;
    }

    /** The value, read as UTF-8. */
    default String text() {
        return new String(value(), UTF_8);
    }

    /** The id that the producer gave it, or else one made of its place in the stream. The same on every delivery. */
    default String id() {
        String given = headers().get(NewEvent.ID_HEADER);
        return given != null ? given : partition() + ":" + position();
    }

    Map<String, String> headers();

    /** The headers' bytes, for Kafka topics whose headers are not text. */
    default Map<String, byte[]> headerBytes() {
        return Maps.transformValues(headers(), text -> text.getBytes(UTF_8));
    }

    /** When it was appended. */
    Instant timestamp();
}
