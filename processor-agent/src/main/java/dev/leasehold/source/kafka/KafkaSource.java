package dev.leasehold.source.kafka;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.leasehold.source.Bounds;
import dev.leasehold.source.Generation;
import dev.leasehold.source.Layout;
import dev.leasehold.source.NewEvent;
import dev.leasehold.source.Position;
import dev.leasehold.source.Reader;
import dev.leasehold.source.Routed;
import dev.leasehold.source.Source;
import dev.leasehold.source.SourceException;
import dev.leasehold.source.Sources;
import dev.leasehold.source.Streams;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TopicExistsException;

/**
 * A Kafka topic. It joins no Kafka consumer group and commits no offset there. A position's offset is what Kafka would
 * commit: one more than the record's own.
 */
public final class KafkaSource implements Source {
    private static final Duration VISIBLE_WITHIN = Duration.ofSeconds(10);

    private final KafkaClients clients;
    private final String topic;

    /** A source with Kafka client settings, which include {@code bootstrap.servers}. */
    public KafkaSource(Map<String, ?> settings, String topic) {
        checkArgument(settings.containsKey("bootstrap.servers"), "the Kafka settings need bootstrap.servers");
        this.topic = Streams.checkName(topic);
        this.clients = new KafkaClients(settings, topic);
    }

    /** Opens {@code kafka://host:port[,host:port…][?client.setting=value&…]}. */
    public static KafkaSource open(String uri, String topic) {
        Map<String, String> settings = new HashMap<>(Sources.parameters(uri));
        settings.put("bootstrap.servers", Sources.address(uri).replaceAll("^kafka://|/$", ""));
        return new KafkaSource(settings, topic);
    }

    @Override
    public String kind() {
        return "kafka";
    }

    @Override
    public String stream() {
        return topic;
    }

    /** The topic gets the broker's default replication and retention. */
    @Override
    public void create(int partitions) {
        Streams.checkPartitions(partitions);
        NewTopic wanted = new NewTopic(topic, Optional.of(partitions), Optional.empty());
        try {
            clients.answer(clients.admin().createTopics(List.of(wanted)).all());
        } catch (SourceException e) {
            if (!(e.getCause() instanceof TopicExistsException)) {
                throw e;
            }
        }
        // The controller answers before the brokers have heard of the topic.
        long deadline = System.nanoTime() + VISIBLE_WITHIN.toNanos();
        while (!clients.answer(clients.admin().listTopics().names()).contains(topic)
                && System.nanoTime() - deadline < 0) {
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(20));
        }
        Streams.checkCreated(this, partitions);
    }

    @Override
    public Layout layout() {
        TopicDescription description = requireNonNull(
                clients.answer(clients.admin().describeTopics(List.of(topic)).allTopicNames())
                        .get(topic));
        return new Layout(
                HexFormat.of().toHexDigits((int) description.topicId().getLeastSignificantBits()),
                List.of(new Generation(0, description.partitions().size())));
    }

    @Override
    public Layout planResize(int partitions) {
        throw new SourceException("Leasehold does not resize Kafka topics: Kafka cannot seal a partition, so keys would"
                + " move and lose their order. If order does not matter, or once producers have stopped and every group"
                + " has caught up, run `kafka-topics.sh --alter --topic " + topic + " --partitions " + partitions
                + "`; running groups read the added partitions from their start. To shrink, move to a new topic");
    }

    /** Kafka has no sealed partitions, and a failure may leave some of the events appended. */
    @Override
    public boolean append(Generation generation, List<Routed> events) {
        List<Future<?>> sent = new ArrayList<>(events.size());
        try {
            Producer<byte[], byte[]> client = clients.producer();
            for (Routed routed : events) {
                Future<?> result = client.send(record(routed));
                sent.add(result);
                if (result.isDone()) {
                    // It may have been refused, and later events of its key must not overtake it.
                    clients.answer(result);
                }
            }
            client.flush();
            sent.forEach(clients::answer);
            return true;
        } catch (SourceException e) {
            throw new SourceException(requireNonNull(e.getMessage()), e.getCause(), true);
        } catch (KafkaException e) {
            throw clients.failure(e, !sent.isEmpty());
        }
    }

    private ProducerRecord<byte[], byte[]> record(Routed routed) {
        NewEvent event = routed.event();
        String key = event.key();
        var record = new ProducerRecord<>(
                topic, routed.partition(), key == null ? null : key.getBytes(UTF_8), event.value());
        event.headers().forEach((name, text) -> record.headers().add(name, text.getBytes(UTF_8)));
        return record;
    }

    @Override
    public Map<Integer, Bounds> bounds(Collection<Integer> partitions) {
        Layout layout = layout();
        List<TopicPartition> existing = partitions.stream()
                .filter(partition -> partition < layout.current().end())
                .map(partition -> new TopicPartition(topic, partition))
                .toList();
        ListOffsetsOptions options = new ListOffsetsOptions(clients.isolation());
        var starts = clients.admin().listOffsets(Maps.toMap(existing, any -> OffsetSpec.earliest()), options);
        var ends = clients.admin().listOffsets(Maps.toMap(existing, any -> OffsetSpec.latest()), options);
        Position zero = new Position(0, layout.streamId());
        Map<Integer, Bounds> bounds = new HashMap<>(Maps.toMap(partitions, any -> new Bounds(zero, zero)));
        for (TopicPartition partition : existing) {
            bounds.put(
                    partition.partition(),
                    new Bounds(
                            zero.at(clients.answer(starts.partitionResult(partition))
                                    .offset()),
                            zero.at(clients.answer(ends.partitionResult(partition))
                                    .offset())));
        }
        return bounds;
    }

    @Override
    public Position locate(int partition, Instant time) {
        Position end = bounds(partition).end();
        TopicPartition named = new TopicPartition(topic, partition);
        OffsetSpec newer = OffsetSpec.forTimestamp(Math.max(0, time.toEpochMilli() + 1));
        long offset = clients.answer(
                        clients.admin().listOffsets(Map.of(named, newer)).partitionResult(named))
                .offset();
        return offset < 0 ? end : end.at(Math.min(offset, end.offset()));
    }

    @Override
    public Reader openReader() {
        return new KafkaReader(this, clients);
    }

    @Override
    public void close() {
        clients.close();
    }
}
