package dev.leasehold.bench.events;

import dev.leasehold.bench.suite.Options;
import dev.leasehold.it.support.KafkaBroker;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** A consumer with manual assignment and no commits, which takes up to 10,000 records per poll. */
final class KafkaRival implements Rival {
    private final KafkaBroker broker = KafkaBroker.start(Map.of(), Options.JVM);

    @Override
    public String loopName() {
        return "a bare KafkaConsumer";
    }

    @Override
    public double targetRatio() {
        return 0.9;
    }

    @Override
    public String uri() {
        return broker.uri();
    }

    @Override
    public int backlog() {
        return 10_000_000;
    }

    @Override
    public Tally consume(String stream, int events) {
        Tally tally = new Tally(events);
        Map<String, Object> settings = Map.of(
                "bootstrap.servers",
                broker.bootstrapServers(),
                "auto.offset.reset",
                "earliest",
                "max.poll.records",
                10_000);
        try (var consumer = new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            consumer.assign(IntStream.range(0, Tally.PARTITIONS)
                    .mapToObj(partition -> new TopicPartition(stream, partition))
                    .toList());
            while (!tally.isComplete()) {
                for (var record : consumer.poll(Duration.ofSeconds(1))) {
                    tally.count(record.partition(), record.value());
                }
            }
        }
        return tally;
    }

    @Override
    public void close() {
        broker.close();
    }
}
