package dev.leasehold.source.kafka;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.leasehold.source.Bounds;
import dev.leasehold.source.Fetch;
import dev.leasehold.source.Position;
import dev.leasehold.source.Reader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.common.header.Header;

/** One Kafka consumer, whose assignment and positions are made to match each read. */
final class KafkaReader implements Reader {
    /** A paused partition keeps what was fetched for it, which saves fetching it again but takes memory. */
    private static final int MAX_PAUSED = 16;

    private final KafkaSource source;
    private final KafkaClients clients;
    private final Consumer<byte[], byte[]> consumer;

    /** The assigned partitions, and where the consumer is in each. */
    private final Map<Integer, Position> positions = new HashMap<>();

    private Set<Integer> wanted = Set.of();

    KafkaReader(KafkaSource source, KafkaClients clients) {
        this.source = source;
        this.clients = clients;
        this.consumer = clients.newConsumer();
    }

    @Override
    public List<Fetch> read(Map<Integer, Position> from, int eventsPerPartition, long maxBytes, Duration wait) {
        try {
            List<Fetch> foreign = align(from);
            return foreign.isEmpty() ? batches(consumer.poll(wait)) : foreign;
        } catch (WakeupException e) {
            return List.of();
        } catch (OffsetOutOfRangeException e) {
            return gaps(Maps.filterKeys(from, partition -> e.partitions().contains(named(partition))), true);
        } catch (KafkaException e) {
            unassignAll();
            throw clients.failure(e, false);
        }
    }

    /** Returns gaps instead, if some positions belong to an earlier topic of this name. */
    private List<Fetch> align(Map<Integer, Position> from) {
        Map<Integer, Position> moved = new HashMap<>(
                Maps.filterEntries(from, entry -> !entry.getValue().equals(positions.get(entry.getKey()))));
        if (!moved.isEmpty()) {
            String streamId = source.layout().streamId();
            Map<Integer, Position> foreign =
                    Maps.filterValues(moved, position -> !position.streamId().equals(streamId));
            if (!foreign.isEmpty()) {
                return gaps(foreign, false);
            }
            positions.putAll(moved);
        }
        if (!moved.isEmpty() || !wanted.equals(from.keySet())) {
            wanted = Set.copyOf(from.keySet());
            if (positions.size() - wanted.size() > MAX_PAUSED) {
                positions.keySet().retainAll(wanted);
            }
            consumer.assign(named(positions.keySet()));
            consumer.pause(named(Sets.difference(positions.keySet(), wanted)));
            consumer.resume(named(wanted));
            moved.forEach((partition, position) -> consumer.seek(named(partition), position.offset()));
        }
        return List.of();
    }

    private List<Fetch> batches(ConsumerRecords<byte[], byte[]> polled) {
        List<Fetch> batches = new ArrayList<>();
        polled.nextOffsets().forEach((partition, offset) -> {
            Position next = requireNonNull(positions.get(partition.partition())).at(offset.offset());
            positions.put(partition.partition(), next);
            List<ConsumerRecord<byte[], byte[]>> records = polled.records(partition);
            batches.add(new Fetch.Batch(
                    partition.partition(),
                    Lists.transform(records, record -> new KafkaEvent(record, next.streamId())),
                    next,
                    bytes(records)));
        });
        return batches;
    }

    private static long bytes(List<ConsumerRecord<byte[], byte[]>> records) {
        long bytes = (long) records.size() * Fetch.EVENT_OVERHEAD_BYTES;
        for (ConsumerRecord<byte[], byte[]> record : records) {
            bytes += record.serializedKeySize() + record.serializedValueSize();
            for (Header header : record.headers().toArray()) {
                bytes += header.value() == null ? 0 : header.value().length;
            }
        }
        return bytes;
    }

    private List<Fetch> gaps(Map<Integer, Position> suspects, boolean outOfRange) {
        if (outOfRange) {
            unassignAll();
        }
        Map<Integer, Bounds> bounds = source.bounds(suspects.keySet());
        List<Fetch> gaps = new ArrayList<>();
        suspects.forEach((partition, position) -> gaps.add(new Fetch.Gap(
                partition,
                requireNonNull(bounds.get(partition))
                        .gapAt(position)
                        .orElse("Kafka's log was truncated before position " + position))));
        return gaps;
    }

    /** After a failed poll the consumer's positions are in doubt, so the next read seeks afresh. */
    private void unassignAll() {
        positions.clear();
        consumer.assign(List.of());
    }

    private List<TopicPartition> named(Set<Integer> partitions) {
        return partitions.stream().map(this::named).toList();
    }

    private TopicPartition named(int partition) {
        return new TopicPartition(source.stream(), partition);
    }

    @Override
    public void wake() {
        consumer.wakeup();
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
}
