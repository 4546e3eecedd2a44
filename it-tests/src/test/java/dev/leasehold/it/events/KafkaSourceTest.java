package dev.leasehold.it.events;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.primitives.Longs;
import dev.leasehold.it.support.KafkaBroker;
import dev.leasehold.source.Event;
import dev.leasehold.source.NewEvent;
import dev.leasehold.source.Source;
import dev.leasehold.source.Sources;
import dev.leasehold.testkit.TestGroup;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.LongSerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;

class KafkaSourceTest extends SourceContract {
    static Admin admin() {
        return Admin.create(
                Map.<String, Object>of("bootstrap.servers", KafkaBroker.shared().bootstrapServers()));
    }

    @Override
    Source open() {
        return Sources.open(KafkaBroker.shared().uri(), stream);
    }

    @Override
    void expire(int partition, long offset) throws Exception {
        try (Admin admin = admin()) {
            admin.deleteRecords(Map.of(new TopicPartition(stream, partition), RecordsToDelete.beforeOffset(offset)))
                    .all()
                    .get();
        }
    }

    @Override
    void deleteStream() throws Exception {
        try (Admin admin = admin()) {
            admin.deleteTopics(List.of(stream)).all().get();
            await().atMost(Duration.ofSeconds(60))
                    .until(() -> !admin.listTopics().names().get().contains(stream));
        }
    }

    @Test
    void aTombstoneWithABinaryKeyAndHeaderCanBePassedOn() throws Exception {
        source.create(1);
        Map<String, Object> settings =
                Map.of("bootstrap.servers", KafkaBroker.shared().bootstrapServers());
        try (var producer = new KafkaProducer<>(settings, new LongSerializer(), new StringSerializer())) {
            ProducerRecord<Long, String> record = new ProducerRecord<>(stream, 200L, null);
            record.headers().add("trace", new byte[] {-1, 2}).add("plain", new byte[] {'a'});
            producer.send(record).get();
        }

        NewEvent copy = NewEvent.copyOf(readAll(0).get(0));

        assertThat(Longs.fromByteArray(Base64.getDecoder().decode(copy.key()))).isEqualTo(200);
        assertThat(copy.headers())
                .containsAllEntriesOf(Map.of(
                        "leasehold-key",
                        "base64",
                        "leasehold-tombstone",
                        "true",
                        "trace-base64",
                        "/wI=",
                        "plain",
                        "a"));
    }

    /** Otherwise the marker's expiry would look like a lost event. */
    @Test
    void aCheckpointByHandMovesOnPastTheCommitMarker() throws Exception {
        source.create(1);
        Map<String, Object> settings =
                Map.of("bootstrap.servers", KafkaBroker.shared().bootstrapServers(), "transactional.id", stream);
        CompletableFuture<Runnable> checkpoint = new CompletableFuture<>();
        try (var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
                TestGroup group = new TestGroup(source)) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>(stream, "k", "v")).get();
            producer.commitTransaction();
            group.join(
                    "a",
                    processor -> processor
                            .manualCheckpoints()
                            .onEvent((event, partition) -> checkpoint.complete(() -> {
                                var unused = partition.checkpoint(event);
                            })));
            await().atMost(Duration.ofSeconds(60)).until(checkpoint::isDone);
            await().during(Duration.ofMillis(300))
                    .until(() -> group.checkpoint(0).orElseThrow().offset() == 0);

            checkpoint.get().run();

            group.awaitCaughtUp();
            assertThat(group.checkpoint(0).orElseThrow().offset()).isEqualTo(2);
        }
    }

    @Test
    void readsOnlyCommittedRecordsAndStillReachesTheEnd() throws Exception {
        source.create(1);
        Map<String, Object> settings =
                Map.of("bootstrap.servers", KafkaBroker.shared().bootstrapServers(), "transactional.id", stream);
        try (var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>(stream, "k", "aborted")).get();
            producer.abortTransaction();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>(stream, "k", null)).get();
            producer.commitTransaction();
        }
        await().atMost(Duration.ofSeconds(60))
                .until(() -> source.bounds(0).end().offset() == 4);

        assertThat(readAll(0)).singleElement().matches(Event::isTombstone);
    }
}
