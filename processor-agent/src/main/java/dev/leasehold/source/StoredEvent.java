package dev.leasehold.source;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A plain {@link Event}, for sources to return. */
@SuppressWarnings("ArrayRecordComponent") // Copying every value would cost more than reading it.
public record StoredEvent(
        int partition,
        Position position,
        @Nullable String key,
        byte[] value,
        Map<String, String> headers,
        long epochMillis)
        implements Event {
    @Override
    public Instant timestamp() {
        return Instant.ofEpochMilli(epochMillis);
    }

    /** About how much memory it takes. */
    public long bytes() {
        long bytes = (long) Fetch.EVENT_OVERHEAD_BYTES + value.length + (key == null ? 0 : key.length());
        if (!headers.isEmpty()) {
            for (Map.Entry<String, String> header : headers.entrySet()) {
                bytes += 128 + header.getKey().length() + header.getValue().length();
            }
        }
        return bytes;
    }

    @Override
    public String toString() {
        return "event " + position + " of partition " + partition;
    }
}
