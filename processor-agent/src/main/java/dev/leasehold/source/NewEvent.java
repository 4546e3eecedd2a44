package dev.leasehold.source;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import com.google.common.primitives.Bytes;
import java.util.Base64;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An event to send. It keeps the value's array, so do not change that afterwards. */
public final class NewEvent {
    /** The most that key, value and headers may take together: what fits Kafka's default limit. */
    public static final int MAX_BYTES = 1_000_000;

    /** The header that carries a producer's id for the event. */
    public static final String ID_HEADER = "leasehold-id";

    private static final String OWN_HEADERS = "leasehold-";

    /** Room beyond the limit for those headers, so that any event that could be sent can also be passed on. */
    private static final int OWN_HEADER_BYTES = 8 * 1024;

    private final @Nullable String key;
    private final byte[] value;
    private final Map<String, String> headers;
    private final int bytes;

    private NewEvent(@Nullable String key, byte[] value, Map<String, String> headers) {
        long total = value.length + (key == null ? 0L : bytesOf("key", key));
        long own = 0;
        for (Map.Entry<String, String> header : headers.entrySet()) {
            long size = bytesOf("header", header.getKey()) + (long) bytesOf("header", header.getValue());
            total += size;
            own += header.getKey().startsWith(OWN_HEADERS) ? size : 0;
        }
        checkArgument(
                total - Math.min(own, OWN_HEADER_BYTES) <= MAX_BYTES,
                "the event takes %s bytes, and the limit is %s",
                total,
                MAX_BYTES);
        this.key = key;
        this.value = value;
        this.headers = headers;
        this.bytes = (int) total;
    }

    /** An event that stays in order with the others of its key. With a null key it has no order. */
    public static NewEvent of(@Nullable String key, byte[] value) {
        return new NewEvent(key, value, Map.of());
    }

    /** The same, with a value in UTF-8. */
    public static NewEvent of(@Nullable String key, String value) {
        return of(key, value.getBytes(UTF_8));
    }

    /**
     * A received event's key, value, id and headers, to pass it on to another stream. What only Kafka can hold is kept
     * as text: a binary key in Base64, with the header {@code leasehold-key: base64}; a binary header in Base64, with
     * {@code -base64} after its name; and a tombstone as an empty value, with {@code leasehold-tombstone: true}.
     */
    public static NewEvent copyOf(Event event) {
        Map<String, String> headers = new LinkedHashMap<>();
        event.headerBytes()
                .forEach((name, bytes) -> headers.put(isText(bytes) ? name : name + "-base64", asText(bytes)));
        byte[] key = event.keyBytes();
        if (key != null && !isText(key)) {
            headers.put(OWN_HEADERS + "key", "base64");
        }
        if (event.isTombstone()) {
            headers.put(OWN_HEADERS + "tombstone", "true");
        }
        return new NewEvent(key == null ? null : asText(key), event.value(), headers)
                .withId(asText(event.id().getBytes(UTF_8)));
    }

    private static boolean isText(byte[] bytes) {
        return Utf8.isWellFormed(bytes) && !Bytes.contains(bytes, (byte) 0);
    }

    private static String asText(byte[] bytes) {
        return isText(bytes) ? new String(bytes, UTF_8) : Base64.getEncoder().encodeToString(bytes);
    }

    /** A copy with an id, by which consumers can tell a repeat. */
    public NewEvent withId(String id) {
        return withHeader(ID_HEADER, id);
    }

    public NewEvent withHeader(String name, String text) {
        Map<String, String> more = new LinkedHashMap<>(headers);
        more.put(name, text);
        return new NewEvent(key, value, Collections.unmodifiableMap(more));
    }

    public @Nullable String key() {
        return key;
    }

    public byte[] value() {
        return value;
    }

    public Map<String, String> headers() {
        return headers;
    }

    /** The size of key, value and headers together. */
    public int bytes() {
        return bytes;
    }

    private static int bytesOf(String what, String text) {
        // PostgreSQL cannot store it, and an event should fit every source.
        checkArgument(text.indexOf('\0') < 0, "the %s contains a NUL character", what);
        return Utf8.encodedLength(text);
    }
}
