package dev.leasehold.it.events;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.reflect.Reflection;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.leasehold.events.CheckpointReset;
import dev.leasehold.events.PartitionContext;
import dev.leasehold.it.support.PostgresServer;
import dev.leasehold.source.Event;
import dev.leasehold.source.memory.InMemorySource;
import dev.leasehold.testkit.TestGroup;
import java.lang.reflect.InvocationTargetException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.postgresql.ds.PGSimpleDataSource;

class ExactlyOnceTest {
    private static final AtomicInteger DATABASES = new AtomicInteger();

    private final PGSimpleDataSource database = new PGSimpleDataSource();
    private final InMemorySource source = new InMemorySource("orders", 1);
    private final TestGroup group = new TestGroup(source);

    @BeforeEach
    void createTableAndEvents() throws SQLException {
        database.setUrl(PostgresServer.shared().createDatabase("once" + DATABASES.incrementAndGet()));
        try (Connection connection = database.getConnection()) {
            PostgresOutboxTest.execute(connection, "create table handled (n serial, value text)");
        }
        List.of("1", "2", "3").forEach(value -> group.router().send("k", value));
    }

    @AfterEach
    void closeGroup() {
        group.close();
    }

    private static void insert(List<Event> events, Connection transaction, PartitionContext partition)
            throws SQLException {
        for (Event event : events) {
            PostgresOutboxTest.execute(transaction, "insert into handled (value) values (" + event.text() + ")");
        }
    }

    private String handled() throws SQLException {
        try (Connection connection = database.getConnection();
                Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("select string_agg(value, ' ' order by n) from handled")) {
            return row.next() ? row.getString(1) : null;
        }
    }

    @Test
    void resumesFromTheDatabaseWhenTheCheckpointIsBehind() throws Exception {
        group.join(
                "a",
                builder -> builder.checkpointEvery(Duration.ofHours(1))
                        .checkpointWhenIdle(Duration.ofHours(1))
                        .inTransaction(database, ExactlyOnceTest::insert));
        await().atMost(Duration.ofSeconds(30)).until(() -> "1 2 3".equals(handled()));
        group.crash("a");
        assertThat(group.checkpoint(0).orElseThrow().offset()).isZero();

        group.router().send("k", "4");
        group.join("b", builder -> builder.inTransaction(database, ExactlyOnceTest::insert));

        group.awaitCaughtUp();
        assertThat(handled()).isEqualTo("1 2 3 4");
    }

    @Test
    void formerOwnerCannotCommit() throws Exception {
        CountDownLatch inside = new CountDownLatch(1);
        CountDownLatch wake = new CountDownLatch(1);
        CompletableFuture<Connection> frozen = new CompletableFuture<>();
        group.join(
                "a",
                builder -> builder.inTransaction(database, (events, transaction, partition) -> {
                    if (frozen.complete(transaction)) {
                        insert(events, transaction, partition);
                        inside.countDown();
                        Uninterruptibles.awaitUninterruptibly(wake);
                    }
                }));
        inside.await();
        CountDownLatch successorInside = new CountDownLatch(1);
        CompletableFuture<Void> crashed = CompletableFuture.runAsync(() -> group.crash("a"));
        group.join(
                "b",
                builder -> builder.inTransaction(database, (events, transaction, partition) -> {
                    // The position has not moved yet, so only the token can stop the former owner.
                    successorInside.countDown();
                    await().atMost(Duration.ofSeconds(30))
                            .until(() -> frozen.get().isClosed());
                }));
        successorInside.await();
        wake.countDown();

        group.awaitCaughtUp();
        crashed.get();
        assertThat(handled()).isNull();
    }

    @Test
    void commitWhoseReplyIsLostIsNotRepeated() throws Exception {
        AtomicBoolean loseNextReply = new AtomicBoolean();
        AtomicInteger calls = new AtomicInteger();
        DataSource lossy = Reflection.newProxy(DataSource.class, (pool, getConnection, none) -> {
            Connection real = database.getConnection();
            return Reflection.newProxy(Connection.class, (proxy, method, arguments) -> {
                try {
                    Object result = method.invoke(real, arguments);
                    if (method.getName().equals("commit") && loseNextReply.getAndSet(false)) {
                        throw new SQLException("connection reset", "08006");
                    }
                    return result;
                } catch (InvocationTargetException e) {
                    throw e.getCause();
                }
            });
        });
        group.join(
                "a",
                builder -> builder.batchSize(2).inTransaction(lossy, (events, transaction, partition) -> {
                    insert(events, transaction, partition);
                    loseNextReply.set(calls.incrementAndGet() == 1);
                }));
        group.awaitCaughtUp();
        assertThat(handled()).isEqualTo("1 2 3");
    }

    @Test
    void failedBatchLeavesNothingAndASkippedEventStaysSkipped() throws Exception {
        group.router().send("k", "not a number");
        group.join("a", builder -> builder.skipAfter(1).inTransaction(database, ExactlyOnceTest::insert));
        group.awaitCaughtUp();
        group.leave("a");
        group.router().send("k", "5");
        group.join("b", builder -> builder.inTransaction(database, ExactlyOnceTest::insert));
        group.awaitCaughtUp();
        assertThat(handled()).isEqualTo("1 2 3 5");
    }

    @Test
    void operatorsResetOverridesTheDatabaseOnce() throws Exception {
        group.join("a", builder -> builder.inTransaction(database, ExactlyOnceTest::insert));
        group.awaitCaughtUp();
        group.reset(0, source.locate(0, 1));
        group.awaitCaughtUp();
        group.loseLeases("a");
        group.router().send("k", "4");
        group.awaitCaughtUp();
        assertThat(handled()).isEqualTo("1 2 3 2 3 4");
    }

    @Test
    void aCrashDuringAResizeRepeatsNothingAndAReplayOverridesEveryGeneration() throws Exception {
        group.join(
                "a",
                builder -> builder.checkpointEvery(Duration.ofHours(1))
                        .checkpointWhenIdle(Duration.ofHours(1))
                        .inTransaction(database, ExactlyOnceTest::insert));
        await().atMost(Duration.ofSeconds(30)).until(() -> "1 2 3".equals(handled()));
        source.resize(3);
        group.router().send("k", "4");
        group.crash("a");
        source.resize(2);
        group.router().send("k", "5");
        group.join("b", builder -> builder.inTransaction(database, ExactlyOnceTest::insert));
        group.awaitCaughtUp();
        assertThat(handled()).isEqualTo("1 2 3 4 5");

        try (CheckpointReset reset = new CheckpointReset(group.store(), group.name())) {
            reset.apply(reset.plan(null, "earliest", source), source, "test");
        }
        group.awaitCaughtUp();
        assertThat(handled()).isEqualTo("1 2 3 4 5 1 2 3 4 5");
    }
}
