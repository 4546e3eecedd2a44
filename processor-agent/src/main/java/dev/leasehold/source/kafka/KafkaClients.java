package dev.leasehold.source.kafka;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.leasehold.source.SourceException;
import dev.leasehold.source.Streams;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** Makes Kafka's clients for one topic from the user's settings, when first needed, and words their failures. */
final class KafkaClients implements AutoCloseable {
    private final Map<String, Object> settings;
    private final String topic;
    private @Nullable Admin admin;
    private @Nullable Producer<byte[], byte[]> producer;

    KafkaClients(Map<String, ?> settings, String topic) {
        this.settings = Map.copyOf(settings);
        this.topic = topic;
    }

    IsolationLevel isolation() {
        return "read_uncommitted".equals(settings.get(ConsumerConfig.ISOLATION_LEVEL_CONFIG))
                ? IsolationLevel.READ_UNCOMMITTED
                : IsolationLevel.READ_COMMITTED;
    }

    /** The caller closes it. */
    Consumer<byte[], byte[]> newConsumer() {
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
        return client(() -> new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer()));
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

    synchronized Admin admin() {
        if (admin == null) {
            admin = client(() -> Admin.create(configured(
                    AdminClientConfig.configNames(),
                    Map.of(
                            AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, 10_000,
                            AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, 10_000))));
        }
        return admin;
    }

    synchronized Producer<byte[], byte[]> producer() {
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

    <T> T answer(Future<T> request) {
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
