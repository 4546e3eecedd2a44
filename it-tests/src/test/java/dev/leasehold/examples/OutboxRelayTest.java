package dev.leasehold.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.leasehold.events.EventProcessor;
import dev.leasehold.it.support.KafkaBroker;
import dev.leasehold.it.support.PostgresServer;
import dev.leasehold.source.NewEvent;
import dev.leasehold.source.Source;
import dev.leasehold.source.Sources;
import dev.leasehold.source.postgres.PostgresOutbox;
import dev.leasehold.testkit.TestGroup;
import dev.leasehold.zookeeper.EmbeddedZooKeeper;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class OutboxRelayTest {
    @Test
    void committedEventsReachKafkaInOrderWithTheirIds() throws Exception {
        List<String> relayed = new CopyOnWriteArrayList<>();
        try (EmbeddedZooKeeper zooKeeper = EmbeddedZooKeeper.start();
                PostgresOutbox outbox =
                        PostgresOutbox.open(PostgresServer.shared().uri(), "relayed");
                Source topic = Sources.open(KafkaBroker.shared().uri(), "relayed");
                Connection connection = PostgresServer.shared().connect()) {
            outbox.create(2);
            try (EventProcessor relay = OutboxRelay.start(zooKeeper.address(), outbox, topic);
                    TestGroup downstream = new TestGroup(topic)) {
                downstream.join("a", builder -> builder.onEvent((event, partition) -> relayed.add(event.id())));
                connection.setAutoCommit(false);
                for (String id : List.of("1", "rolled back", "2", "3")) {
                    outbox.append(connection, NewEvent.of("c-17", "v").withId(id));
                    if (id.equals("rolled back")) {
                        connection.rollback();
                    }
                    connection.commit();
                }
                await().atMost(Duration.ofSeconds(60)).until(() -> relayed.contains("3"));
                assertThat(relay.status().partitions()).hasSize(2);
            }
        }
        assertThat(relayed).containsExactly("1", "2", "3");
    }
}
