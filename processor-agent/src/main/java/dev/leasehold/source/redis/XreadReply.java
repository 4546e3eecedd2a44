package dev.leasehold.source.redis;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import dev.leasehold.source.Event;
import dev.leasehold.source.Fetch;
import dev.leasehold.source.Position;
import dev.leasehold.source.StoredEvent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import redis.clients.jedis.util.RedisInputStream;

/**
 * Turns an answer to XREAD into events. Redis limits an answer by count only, so whatever comes after the memory
 * limit is discarded here, to be asked for again.
 */
final class XreadReply {
    private static final byte[] KEY = RedisStream.bytes(RedisSource.KEY_FIELD);
    private static final byte[] VALUE = RedisStream.bytes(RedisSource.VALUE_FIELD);
    private static final byte[] NO_VALUE = {};

    private final Map<Integer, Position> from;
    private final Set<String> signalKeys;
    private final Map<String, String> signals = new HashMap<>();
    private final List<Fetch.Batch> batches = new ArrayList<>();
    private long bytesLeft;

    XreadReply(Map<Integer, Position> from, Set<String> signalKeys, long maxBytes) {
        this.from = from;
        this.signalKeys = signalKeys;
        this.bytesLeft = maxBytes;
    }

    List<Fetch.Batch> batches() {
        return batches;
    }

    /** The newest entry's id in each signal key that had any. */
    Map<String, String> signals() {
        return signals;
    }

    void readFrom(RedisInputStream in) {
        for (int streams = length(in); streams > 0; streams--) {
            length(in);
            String key = RedisStream.text(bulk(in));
            if (signalKeys.contains(key)) {
                for (int entries = length(in); entries > 0; entries--) {
                    signals.put(
                            key, entry(in, -1, new Position(0, "")).position().cursor());
                }
            } else {
                readPartition(in, Integer.parseInt(key.substring(key.lastIndexOf(':') + 1)));
            }
        }
    }

    private void readPartition(RedisInputStream in, int partition) {
        Position position = requireNonNull(from.get(partition));
        int entries = length(in);
        List<Event> events = new ArrayList<>(entries);
        long bytesBefore = bytesLeft;
        for (int i = 0; i < entries; i++) {
            StoredEvent event = entry(in, partition, position);
            if (bytesLeft > 0) {
                events.add(event);
                position = event.position();
                bytesLeft -= event.bytes();
            }
        }
        if (!events.isEmpty()) {
            batches.add(new Fetch.Batch(partition, events, position, bytesBefore - bytesLeft));
        }
    }

    private static StoredEvent entry(RedisInputStream in, int partition, Position previous) {
        length(in);
        String id = new String(bulk(in), US_ASCII);
        String key = null;
        byte[] value = NO_VALUE;
        Map<String, String> headers = null;
        for (int fields = length(in) / 2; fields > 0; fields--) {
            byte[] name = bulk(in);
            byte[] content = bulk(in);
            if (Arrays.equals(name, VALUE)) {
                value = content;
            } else if (Arrays.equals(name, KEY)) {
                key = RedisStream.text(content);
            } else {
                // Another producer's own fields are kept as headers too.
                String header = RedisStream.text(name);
                int prefix = header.startsWith(RedisSource.HEADER_PREFIX) ? RedisSource.HEADER_PREFIX.length() : 0;
                headers = headers == null ? new LinkedHashMap<>() : headers;
                headers.put(header.substring(prefix), RedisStream.text(content));
            }
        }
        return new StoredEvent(
                partition,
                new Position(previous.offset() + 1, previous.streamId(), id),
                key,
                value,
                headers == null ? Map.of() : Collections.unmodifiableMap(headers),
                Long.parseUnsignedLong(id, 0, id.indexOf('-'), 10));
    }

    /** The length that begins an array or a bulk string; -1 for a null. */
    private static int length(RedisInputStream in) {
        in.readByte();
        return in.readIntCrLf();
    }

    private static byte[] bulk(RedisInputStream in) {
        byte[] bytes = new byte[length(in)];
        int filled = 0;
        while (filled < bytes.length) {
            filled += in.read(bytes, filled, bytes.length - filled);
        }
        in.readByte();
        in.readByte();
        return bytes;
    }
}
