package dev.leasehold.it.events;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.leasehold.it.support.KafkaBroker;
import dev.leasehold.source.Event;
import dev.leasehold.source.Source;
import dev.leasehold.source.Sources;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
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
