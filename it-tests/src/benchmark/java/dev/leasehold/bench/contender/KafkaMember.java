package dev.leasehold.bench.contender;

import dev.leasehold.bench.ownership.Recorder.Seat;
import dev.leasehold.it.support.Relay;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** A consumer and the thread that polls it. */
final class KafkaMember implements Cluster.Member, ConsumerRebalanceListener {
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final Seat seat;
    private final Metric requests;
    private final FutureTask<Void> polling;
    private final Optional<Relay> line;
    private volatile boolean stopping;

    KafkaMember(Map<String, Object> settings, String topic, Duration pollTimeout, Seat seat, Optional<Relay> line) {
        this.line = line;
        this.seat = seat;
        consumer = new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        requests = consumer.metrics().values().stream()
                .filter(metric -> metric.metricName().group().equals("consumer-metrics"))
                .filter(metric -> metric.metricName().name().equals("request-total"))
                .findFirst()
                .orElseThrow();
        polling = new FutureTask<>(() -> poll(topic, pollTimeout), null);
    }

    @Override
    public void start() {
        new Thread(polling, "kafka-poll").start();
    }

    @Override
    public void crash() {
        line.orElseThrow().cut();
    }

    @Override
    public void close() throws ExecutionException, InterruptedException {
        line.ifPresent(Relay::restore);
        stopping = true;
        consumer.wakeup();
        polling.get();
    }

    long requests() {
        return ((Number) requests.metricValue()).longValue();
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
        partitions.forEach(partition -> seat.acquired(partition.partition()));
        // Spares the consumer its offset look-ups and fetches: only the rebalance is being compared.
        consumer.pause(partitions);
        partitions.forEach(partition -> consumer.seek(partition, 0));
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
        partitions.forEach(partition -> seat.released(partition.partition()));
    }

    @Override
    public void onPartitionsLost(Collection<TopicPartition> partitions) {
        // A consumer that is closed during a rebalance reports its partitions as lost.
        if (stopping) {
            onPartitionsRevoked(partitions);
        } else {
            partitions.forEach(partition -> seat.lost(partition.partition()));
        }
    }

    private void poll(String topic, Duration timeout) {
        try {
            consumer.subscribe(List.of(topic), this);
            while (!stopping) {
                consumer.poll(timeout);
            }
        } catch (WakeupException asked) {
            // Time to close.
        } finally {
            consumer.close();
        }
    }
}
