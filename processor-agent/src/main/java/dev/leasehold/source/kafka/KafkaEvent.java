package dev.leasehold.source.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import dev.leasehold.source.Event;
import dev.leasehold.source.Position;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** A view of a record, which decodes only what the handler asks for. */
record KafkaEvent(ConsumerRecord<byte[], byte[]> record, String streamId) implements Event {
    @Override
    public int partition() {
        return record.partition();
    }

    @Override
    public Position position() {
        return new Position(record.offset() + 1, streamId);
    }

    @Override
    public @Nullable String key() {
        return record.key() == null ? null : new String(record.key(), UTF_8);
    }

    @Override
    public byte @Nullable [] keyBytes() {
        return record.key();
    }

    @Override
    public byte[] value() {
        return isTombstone() ? new byte[0] : record.value();
    }

    @Override
    public boolean isTombstone() {
        return record.value() == null;
    }

    @Override
    public Map<String, String> headers() {
        return Maps.transformValues(headerBytes(), bytes -> new String(bytes, UTF_8));
    }

    @Override
    public Map<String, byte[]> headerBytes() {
        Map<String, byte[]> headers = new LinkedHashMap<>();
        for (Header header : record.headers()) {
            headers.put(header.key(), header.value() == null ? new byte[0] : header.value());
        }
        return Collections.unmodifiableMap(headers);
    }

    @Override
    public Instant timestamp() {
        return Instant.ofEpochMilli(record.timestamp());
    }

    @Override
    public String toString() {
        return "event " + position() + " of partition " + partition();
    }
}
