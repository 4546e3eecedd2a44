package dev.leasehold.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Iterables;
import dev.leasehold.events.EventHandler;
import dev.leasehold.events.EventProcessor;
import dev.leasehold.events.Router;
import dev.leasehold.it.support.PostgresServer;
import dev.leasehold.it.support.RedisServer;
import dev.leasehold.source.Event;
import dev.leasehold.source.Source;
import dev.leasehold.source.Sources;
import dev.leasehold.source.postgres.PostgresOutbox;
import dev.leasehold.testkit.TestGroup;
import dev.leasehold.zookeeper.EmbeddedZooKeeper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.postgresql.ds.PGSimpleDataSource;

/** Runs the code in docs/events.md and docs/sources.md, and checks that the pages show this very code. */
class EventManualTest {
    private static final Path DOCS = Path.of("../docs");

    private final List<String> shipped = new CopyOnWriteArrayList<>();

    private static List<String> blocks(String page, String language) throws IOException {
        return Pattern.compile("```" + language + "\n(.*?)```", Pattern.DOTALL)
                .matcher(Files.readString(DOCS.resolve(page)))
                .results()
                .map(block -> block.group(1))
                .toList();
    }

    private void ship(String key, String text) {
        shipped.add(key + " " + text);
    }

    private void awaitShutdown() {
        await().atMost(Duration.ofSeconds(60)).until(() -> !shipped.isEmpty());
    }

    @Test
    void pagesShowTheCodeThatIsRunHere() throws IOException {
        String here = Files.readString(Path.of("src/test/java/dev/leasehold/examples/EventManualTest.java"));
        assertThat(Iterables.concat(blocks("events.md", "java"), blocks("sources.md", "java")))
                .isNotEmpty()
                .allSatisfy(block -> assertThat(here.replaceAll("\\s", "")).contains(block.replaceAll("\\s", "")));
    }

    @Test
    void firstProcessor() throws Exception {
        String sourceUri = RedisServer.shared().uri() + "/5";
        try (EmbeddedZooKeeper server = EmbeddedZooKeeper.start()) {
            String zooKeeper = server.address();
            try (Source orders = Sources.open(sourceUri, "orders");
                    EventProcessor processor = EventProcessor.builder()
                            .connect(zooKeeper)
                            .group("shipping")
                            .source(orders)
                            .agent(agent -> agent.id("worker-1"))
                            .onEvent((event, partition) -> ship(event.key(), event.text()))
                            .build()) {
                orders.create(16);
                processor.start();
                new Router(orders).send("c-17", "{\"total\": 5}");
                awaitShutdown();
            }
        }
        assertThat(shipped).containsExactly("c-17 {\"total\": 5}");
    }

    @Test
    void testKit() {
        EventHandler handler = (event, partition) -> shipped.add(event.text());
        try (TestGroup group = new TestGroup(4)) {
            group.join("a", processor -> processor.onEvent(handler));
            group.join("b", processor -> processor.onEvent(handler));
            group.router().send("c-17", "first");
            group.move(Router.partitionOf("c-17", 4), "b");
            group.crash("b");
            group.router().send("c-17", "second");
            group.awaitCaughtUp();
        }
        assertThat(shipped).startsWith("first").endsWith("second");
    }

    @Test
    void outboxIntoADatabase() throws Exception {
        PGSimpleDataSource pool = new PGSimpleDataSource();
        pool.setUrl(PostgresServer.shared().createDatabase("manual"));
        byte[] value = "from Java".getBytes(UTF_8);
        try (PostgresOutbox outbox = new PostgresOutbox(pool, "orders");
                Connection connection = pool.getConnection();
                Statement sql = connection.createStatement();
                TestGroup group = new TestGroup(outbox)) {
            sql.execute(PostgresOutbox.ddl());
            sql.execute("select leasehold_create('orders', 16); create table shipped (value text)");
            outbox.append(connection, "c-17", value);
            sql.execute(blocks("sources.md", "sql").get(0));
            group.join("a", builder -> {
                builder.retryPauses(Duration.ofMillis(10), Duration.ofSeconds(1));
                builder.inTransaction(pool, (events, transaction, partition) -> {
                    try (PreparedStatement insert = transaction.prepareStatement("insert into shipped values (?)")) {
                        for (Event event : events) {
                            insert.setString(1, event.text());
                            insert.executeUpdate();
                        }
                    }
                });
            });
            group.awaitCaughtUp();
            try (ResultSet count = sql.executeQuery("select count(*) from shipped")) {
                assertThat(count.next()).isTrue();
                assertThat(count.getInt(1)).isEqualTo(4);
            }
        }
    }
}
