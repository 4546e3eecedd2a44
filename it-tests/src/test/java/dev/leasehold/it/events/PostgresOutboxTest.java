package dev.leasehold.it.events;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.leasehold.events.Router;
import dev.leasehold.events.Target;
import dev.leasehold.it.support.PostgresServer;
import dev.leasehold.source.Event;
import dev.leasehold.source.Fetch;
import dev.leasehold.source.Layout;
import dev.leasehold.source.NewEvent;
import dev.leasehold.source.Position;
import dev.leasehold.source.Reader;
import dev.leasehold.source.Source;
import dev.leasehold.source.Sources;
import dev.leasehold.source.postgres.PostgresOutbox;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.postgresql.ds.PGSimpleDataSource;

class PostgresOutboxTest extends RetainingSourceContract {
    @Override
    Source open() {
        return Sources.open(PostgresServer.shared().uri(), stream);
    }

    @Override
    void deleteStream() throws SQLException {
        try (Connection connection = PostgresServer.shared().connect()) {
            execute(connection, "select leasehold_drop('" + stream + "')");
        }
    }

    static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    private static Connection begin() throws SQLException {
        Connection connection = PostgresServer.shared().connect();
        connection.setAutoCommit(false);
        return connection;
    }

    private void append(Connection connection, String value) throws SQLException {
        ((PostgresOutbox) source).append(connection, "k", value.getBytes(UTF_8));
    }

    /** The driver changes from text to binary once a statement has been used five times. */
    @Test
    void aMixedBatchReadsTheSameEveryTime() {
        source.create(1);
        List<NewEvent> sent = new ArrayList<>(List.of(NewEvent.of(null, new byte[0])));
        for (String text : List.of("", "NULL", " a b ", "{\"x\",\\y}", "a\u2003b\u3000", "\u001c", "é🙂\n")) {
            sent.add(NewEvent.of(text, text));
            sent.add(NewEvent.of(null, new byte[] {0, -1})
                    .withHeader("first", text)
                    .withHeader("h" + text, "v"));
        }
        new Router(source).send(sent);

        try (Reader reader = source.openReader()) {
            for (int time = 0; time < 8; time++) {
                List<Event> read =
                        ((Fetch.Batch) firstFetch(reader, source.bounds(0).start())).events();
                assertThat(read)
                        .extracting(Event::key, Event::value, Event::headers)
                        .containsExactlyElementsOf(sent.stream()
                                .map(event -> tuple(event.key(), event.value(), event.headers()))
                                .toList());
            }
        }
    }

    @Test
    void rolledBackAppendsAreNeverDelivered() throws Exception {
        source.create(1);
        try (Connection connection = begin()) {
            append(connection, "rolled back");
            connection.rollback();
            append(connection, "kept");
            var savepoint = connection.setSavepoint();
            append(connection, "undone");
            connection.rollback(savepoint);
            append(connection, "kept too");
            connection.commit();
        }
        assertThat(readAll(0)).extracting(Event::text).containsExactly("kept", "kept too");
    }

    @Test
    void e6RowThatCommitsAfterALaterOneIsStillDelivered() throws Exception {
        source.create(1);
        try (Connection slow = begin();
                Connection quick = begin()) {
            append(quick, "9");
            append(slow, "10");
            append(quick, "11");
            quick.commit();
            List<Event> first = readAll(0);
            assertThat(first).extracting(Event::text).containsExactly("9", "11");
            slow.commit();
            assertThat(readToEnd(0, first.get(1).position()))
                    .extracting(Event::text)
                    .containsExactly("10");
        }
        assertThat(readAll(0)).as("a later group").extracting(Event::text).containsExactly("9", "11", "10");
    }

    @Test
    void e7OrderFollowsTheAppendsNotTheTransactionIds() throws Exception {
        source.create(1);
        try (Connection x = begin();
                Connection y = begin()) {
            execute(x, "select pg_current_xact_id()");
            execute(y, "select pg_advisory_xact_lock(17)");
            append(y, "v1");
            y.commit();
            execute(x, "select pg_advisory_xact_lock(17)");
            append(x, "v2");
            x.commit();
        }
        assertThat(readAll(0)).extracting(Event::text).containsExactly("v1", "v2");
    }

    @Test
    void e8OpenTransactionDoesNotHoldTheOutboxUp() throws Exception {
        source.create(1);
        try (Connection unrelated = begin()) {
            execute(unrelated, "select pg_current_xact_id()");
            for (int n = 1; n <= 5; n++) {
                send(n, n);
                assertThat(readAll(0)).hasSize(n);
            }
        }
    }

    @Test
    void plainSqlRoutesKeysAsTheRouterDoes() throws Exception {
        source.create(7);
        Random random = new Random(5);
        try (Connection connection = PostgresServer.shared().connect();
                PreparedStatement append =
                        connection.prepareStatement("select leasehold_append(?, ?, 'é', array['a', 'b'])")) {
            for (int i = 0; i < 200; i++) {
                append.setString(1, stream);
                append.setString(2, new String(random.ints(i % 14, 1, 0x700).toArray(), 0, i % 14));
                append.execute();
            }
        }
        List<Event> events = new ArrayList<>();
        for (int partition = 0; partition < 7; partition++) {
            events.addAll(readAll(partition));
        }
        assertThat(events).hasSize(200).allSatisfy(event -> {
            assertThat(event.partition()).isEqualTo(Router.partitionOf(event.key(), 7));
            assertThat(event.text()).isEqualTo("é");
            assertThat(event.headers()).isEqualTo(Map.of("a", "b"));
        });
    }

    @Test
    void rowsDeletedByHandAreAGap() throws Exception {
        source.create(1);
        router.send(List.of(NewEvent.of("k", "v"), NewEvent.of(stream, "v")));
        Position start = source.bounds(0).start();
        try (Connection connection = PostgresServer.shared().connect();
                Reader reader = source.openReader()) {
            execute(connection, "delete from leasehold_events where key = '" + stream + "'");
            send(3, 3);
            Fetch.Gap gap = (Fetch.Gap) firstFetch(reader, start);
            assertThat(gap.description()).contains("were deleted");
            Position past = Target.parse(gap.resumeAt()).resolve(source, 0, source.bounds(0));
            assertThat(((Fetch.Batch) firstFetch(reader, past)).events())
                    .extracting(Event::text)
                    .containsExactly("v3");
        }
    }

    @Test
    void theLargestEventTakesAnIdInATransactionAndNoLargerOne() throws Exception {
        source.create(1);
        try (Connection connection = PostgresServer.shared().connect()) {
            ((PostgresOutbox) source)
                    .append(
                            connection,
                            NewEvent.of(null, new byte[NewEvent.MAX_BYTES]).withId("7"));

            String larger =
                    "select leasehold_append('" + stream + "', 'k', repeat('v', 1000000), array['leasehold-id', '8'])";
            assertThatThrownBy(() -> execute(connection, larger)).hasMessageContaining("takes 1000001 bytes");
        }
        assertThat(readAll(0)).extracting(Event::id).containsExactly("7");
    }

    @Test
    void numberingFromAnOldSnapshotFailsInsteadOfOverlapping() throws Exception {
        source.create(1);
        String number = "select * from leasehold_bounds('" + stream + "', '{0}')";
        try (Connection first = PostgresServer.shared().connect();
                Connection stale = PostgresServer.shared().connect()) {
            first.setAutoCommit(false);
            stale.setAutoCommit(false);
            stale.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            send(1, 1);
            execute(first, number);
            send(2, 2);
            execute(stale, "select 1");
            first.commit();

            assertThatThrownBy(() -> execute(stale, number)).hasMessageContaining("duplicate key");
        }
        assertThat(readAll(0)).extracting(Event::text).containsExactly("v1", "v2");
    }

    @Test
    void aConnectionFromAPoolIsNotWaitedOnForEver() throws Exception {
        source.create(1);
        send(1, 1);
        List<Connection> lent = new ArrayList<>();
        PGSimpleDataSource pool = new PGSimpleDataSource() {
            @Override
            public Connection getConnection() throws SQLException {
                lent.add(PostgresServer.shared().connect());
                return lent.get(lent.size() - 1);
            }
        };
        try (Source pooled = new PostgresOutbox(pool, stream);
                Reader reader = pooled.openReader()) {
            firstFetch(reader, source.bounds(0).start());

            assertThat(lent.get(lent.size() - 1).getNetworkTimeout()).isPositive();
        }
    }

    @Test
    void outboxGoesOnAfterADumpIsRestoredWhereTransactionIdsAreLower() throws Exception {
        String uri = PostgresServer.shared().createDatabase("restored");
        source.close();
        source = Sources.open(uri, stream);
        router = new Router(source);
        try (Connection connection = DriverManager.getConnection(uri)) {
            execute(connection, PostgresOutbox.ddl());
            source.create(1);
            send(1, 2);
            Position second = source.bounds(0).end();
            send(3, 3);
            // What a restore leaves: the same rows, with ids from a cluster that was far ahead, and a refreshed view.
            execute(connection, """
                    update leasehold_events set tx = tx + 1000000;
                    update leasehold_batches set upto_xmax = upto_xmax + 1000000, upto_running = '{}';
                    refresh materialized view leasehold_copy""");
            send(4, 4);
            assertThat(readToEnd(0, second)).extracting(Event::text).containsExactly("v3", "v4");
        }
    }

    @Test
    void aResizeOutwaitsAnOpenTransactionWhileOthersGoOnAppending() throws Exception {
        source.create(1);
        CompletableFuture<Layout> resized;
        try (Connection open = begin()) {
            append(open, "slow");
            resized = CompletableFuture.supplyAsync(() -> source.resize(2), task -> new Thread(task).start());
            awaitSealWaiting();
            send(1, 1);
            assertThat(resized).isNotDone();
            open.commit();
        }
        resized.get();
        try (Connection later = begin()) {
            append(later, "later");
            later.commit();
        }
        assertThat(readAll(0)).extracting(Event::text).containsExactlyInAnyOrder("slow", "v1");
        assertThat(readAll(1 + Router.partitionOf("k", 2)))
                .extracting(Event::text)
                .containsExactly("later");
    }

    @Test
    void aSnapshotFromBeforeAResizeCannotAppendBehindTheSeal() throws Exception {
        source.create(1);
        try (Connection old = begin()) {
            old.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            execute(old, "select 1");
            source.resize(2);
            assertThatThrownBy(() -> append(old, "late")).hasMessageContaining("could not serialize");
        }
    }

    static void awaitSealWaiting() throws SQLException {
        try (Connection connection = PostgresServer.shared().connect();
                Statement statement = connection.createStatement()) {
            await().atMost(Duration.ofSeconds(90))
                    .pollInterval(Duration.ofMillis(10))
                    .until(() -> statement
                            .executeQuery("select from pg_locks where locktype = 'advisory' and not granted")
                            .next());
        }
    }
}
