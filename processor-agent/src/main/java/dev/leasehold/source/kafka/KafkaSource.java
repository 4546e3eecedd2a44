package dev.leasehold.source.kafka;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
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
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/**
 * A Kafka topic. It joins no Kafka consumer group and commits no offset there. A position's offset is what Kafka would
 * commit: one more than the record's own.
 */
public final class KafkaSource implements Source {
    private static final Duration VISIBLE_WITHIN = Duration.ofSeconds(10);

    private final Map<String, Object> settings;
    private final String topic;
    private @Nullable Admin admin;
    private @Nullable Producer<byte[], byte[]> producer;

    /** A source with Kafka client settings, which include {@code bootstrap.servers}. */
    public KafkaSource(Map<String, ?> settings, String topic) {
        checkArgument(settings.containsKey("bootstrap.servers"), "the Kafka settings need bootstrap.servers");
        this.settings = Map.copyOf(settings);
        this.topic = Streams.checkName(topic);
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
            answer(admin().createTopics(List.of(wanted)).all());
        } catch (SourceException e) {
            if (!(e.getCause() instanceof TopicExistsException)) {
                throw e;
            }
        }
        // The controller answers before the brokers have heard of the topic.
        long deadline = System.nanoTime() + VISIBLE_WITHIN.toNanos();
        while (!answer(admin().listTopics().names()).contains(topic) && System.nanoTime() - deadline < 0) {
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(20));
        }
        Streams.checkCreated(this, partitions);
    }

    @Override
    public Layout layout() {
        TopicDescription description = requireNonNull(
                answer(admin().describeTopics(List.of(topic)).allTopicNames()).get(topic));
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
            Producer<byte[], byte[]> client = producer();
            for (Routed routed : events) {
                Future<?> result = client.send(record(routed));
                sent.add(result);
                if (result.isDone()) {
                    // It may have been refused, and later events of its key must not overtake it.
                    answer(result);
                }
            }
            client.flush();
            sent.forEach(this::answer);
            return true;
        } catch (SourceException e) {
            throw new SourceException(requireNonNull(e.getMessage()), e.getCause(), true);
        } catch (KafkaException e) {
            throw failure(e, !sent.isEmpty());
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
        ListOffsetsOptions options = new ListOffsetsOptions(
                "read_uncommitted".equals(settings.get(ConsumerConfig.ISOLATION_LEVEL_CONFIG))
                        ? IsolationLevel.READ_UNCOMMITTED
                        : IsolationLevel.READ_COMMITTED);
        var starts = admin().listOffsets(Maps.toMap(existing, any -> OffsetSpec.earliest()), options);
        var ends = admin().listOffsets(Maps.toMap(existing, any -> OffsetSpec.latest()), options);
        Position zero = new Position(0, layout.streamId());
        Map<Integer, Bounds> bounds = new HashMap<>(Maps.toMap(partitions, any -> new Bounds(zero, zero)));
        for (TopicPartition partition : existing) {
            bounds.put(
                    partition.partition(),
                    new Bounds(
                            zero.at(answer(starts.partitionResult(partition)).offset()),
                            zero.at(answer(ends.partitionResult(partition)).offset())));
        }
        return bounds;
    }

    @Override
    public Position locate(int partition, Instant time) {
        Position end = bounds(partition).end();
        TopicPartition named = new TopicPartition(topic, partition);
        OffsetSpec newer = OffsetSpec.forTimestamp(Math.max(0, time.toEpochMilli() + 1));
        long offset = answer(admin().listOffsets(Map.of(named, newer)).partitionResult(named))
                .offset();
        return offset < 0 ? end : end.at(Math.min(offset, end.offset()));
    }

    @Override
    public Reader openReader() {
        Map<String, Object> config = configured(
                ConsumerConfig.configNames(),
                Map.of(
                        ConsumerConfig.ISOLATION_LEVEL_CONFIG,
                        "read_committed",
                        // Well within a partition's share of the prefetch limit, so that a poll seldom pauses it.
                        ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
                        2_000,
                        ConsumerConfig.FETCH_MAX_BYTES_CONFIG,
                        16 << 20,
                        // A partition that is newly wanted waits until the broker answers the fetch in flight.
                        ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
                        50));
        config.remove(ConsumerConfig.GROUP_ID_CONFIG);
        config.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
        config.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none");
        config.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
        return new KafkaReader(
                this,
                client(() -> new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer())));
    }

    @Override
    public synchronized void close() {
        if (producer != null) {
            producer.close(Duration.ZERO);
        }
        if (admin != null) {
            admin.close(Duration.ZERO);
        }
    }

    SourceException failure(Throwable cause, boolean inDoubt) {
        if (cause instanceof UnknownTopicOrPartitionException) {
            return Streams.missing(topic);
        }
        String reason = String.valueOf(Throwables.getRootCause(cause).getMessage());
        return new SourceException("Kafka at " + settings.get("bootstrap.servers") + ": " + reason, cause, inDoubt);
    }

    private synchronized Admin admin() {
        if (admin == null) {
            admin = client(() -> Admin.create(configured(
                    AdminClientConfig.configNames(),
                    Map.of(
                            AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, 10_000,
                            AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, 10_000))));
        }
        return admin;
    }

    private synchronized Producer<byte[], byte[]> producer() {
        if (producer == null) {
            producer = client(() -> new KafkaProducer<>(
                    configured(ProducerConfig.configNames(), Map.of(ProducerConfig.BATCH_SIZE_CONFIG, 64 << 10)),
                    new ByteArraySerializer(),
                    new ByteArraySerializer()));
        }
        return producer;
    }

    /** The user's settings over ours, without those that are meant for another kind of client. */
    private Map<String, Object> configured(Set<String> own, Map<String, ?> defaults) {
        Set<String> known = Sets.union(ConsumerConfig.configNames(), ProducerConfig.configNames());
        Map<String, Object> config = new HashMap<>(defaults);
        config.putAll(Maps.filterKeys(settings, name -> own.contains(name) || !known.contains(name)));
        return config;
    }

    private <T> T client(Supplier<T> constructor) {
        try {
            return constructor.get();
        } catch (KafkaException e) {
            if (settings.containsKey("sasl.jaas.config")
                    && Throwables.getRootCause(e) instanceof IllegalArgumentException) {
                // The parser's own message quotes pieces of the setting.
                throw new SourceException("Kafka's client refused its settings; check the syntax of sasl.jaas.config");
            }
            throw failure(e, false);
        }
    }

    private <T> T answer(Future<T> request) {
        try {
            return request.get();
        } catch (ExecutionException e) {
            throw failure(requireNonNullElse(e.getCause(), e), false);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SourceException("interrupted while waiting for Kafka", e, true);
        }
    }
}
