package dev.leasehold.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.leasehold.admin.Admin;
import dev.leasehold.admin.PartitionDescription;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.events.KeyField;
import dev.leasehold.events.Router;
import dev.leasehold.it.support.PostgresServer;
import dev.leasehold.it.support.Programs;
import dev.leasehold.it.support.RedisServer;
import dev.leasehold.records.InputFormat;
import dev.leasehold.records.Records;
import dev.leasehold.records.Shipment;
import dev.leasehold.source.Bounds;
import dev.leasehold.source.Source;
import dev.leasehold.source.Sources;
import dev.leasehold.zookeeper.EmbeddedZooKeeper;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.postgresql.ds.PGSimpleDataSource;

class BillingTest {
    private static final int KILLS = 20;
    private static final int RECORDS_PER_FILE = 600;

    private final Random random = new Random(20);
    private final Map<String, BigDecimal> expected = new TreeMap<>();
    private final List<Process> workers = new ArrayList<>();
    private final PGSimpleDataSource database = new PGSimpleDataSource();

    @TempDir
    Path directory;

    @AfterEach
    void killWorkers() {
        workers.forEach(worker -> worker.destroyForcibly().onExit().join());
    }

    @Test
    void totalsAreExactAfterTwentyKillsAndAFileSentTwice() throws Exception {
        String jdbc = PostgresServer.shared().createDatabase("billing");
        String redis = RedisServer.shared().uri();
        database.setUrl(jdbc);
        try (EmbeddedZooKeeper zooKeeper = EmbeddedZooKeeper.start();
                Admin admin = Admin.connect(zooKeeper.address());
                Source usage = Sources.open(redis, "usage");
                Source charges = Sources.open(jdbc, "charges");
                Connection connection = database.getConnection()) {
            Billing.createSchema(database, usage, charges);
            ProcessBuilder worker = new ProcessBuilder(Programs.java(
                            Programs.smallJvm(96), Billing.class, zooKeeper.address(), redis, jdbc, "700"))
                    .redirectErrorStream(true)
                    .redirectOutput(Redirect.DISCARD);
            for (int i = 0; i < 3; i++) {
                workers.add(worker.start());
            }
            int killedAtWork = 0;
            for (int kill = 0; kill < KILLS; kill++) {
                Process victim = awaitOwner(admin);
                long before = seen(connection);
                produce(usageFile(kill), usage);
                await().atMost(Duration.ofSeconds(90))
                        .pollInSameThread()
                        .pollInterval(Duration.ofMillis(1 + random.nextInt(40)))
                        .until(() -> seen(connection) > before);
                victim.destroyForcibly().waitFor();
                killedAtWork += totals(connection).equals(expected) ? 0 : 1;
                workers.set(workers.indexOf(victim), worker.start());
            }
            produce(directory.resolve("usage-3.csv"), usage);

            awaitCaughtUp(admin, "deduplicate", usage);
            awaitCaughtUp(admin, "sum", charges);
            assertThat(killedAtWork).as("kills that left records unsummed").isGreaterThan(KILLS / 2);
            assertThat(totals(connection)).isEqualTo(expected);
            killWorkers();
        }
    }

    /** A random worker among those that own partitions of the second stage. */
    private Process awaitOwner(Admin admin) {
        List<Process> owners = await().atMost(Duration.ofSeconds(90))
                .pollInterval(Duration.ofMillis(20))
                .ignoreException(LeaseholdException.class)
                .until(
                        () -> {
                            List<PartitionDescription> partitions =
                                    admin.describe("sum").partitions();
                            return workers.stream()
                                    .filter(worker -> partitions.stream()
                                            .anyMatch(
                                                    partition -> ("billing-" + worker.pid()).equals(partition.owner())))
                                    .toList();
                        },
                        found -> !found.isEmpty());
        return owners.get(random.nextInt(owners.size()));
    }

    private Path usageFile(int file) throws IOException {
        StringBuilder csv = new StringBuilder("id,customer,amount\n");
        for (int row = 0; row < RECORDS_PER_FILE; row++) {
            String customer = "c-" + random.nextInt(40);
            BigDecimal amount = BigDecimal.valueOf(1 + random.nextInt(100_000), 2);
            expected.merge(customer, amount, BigDecimal::add);
            csv.append(file + "-" + row + "," + customer + "," + amount + "\n");
        }
        return Files.writeString(directory.resolve("usage-" + file + ".csv"), csv);
    }

    private static void produce(Path file, Source usage) throws Exception {
        try (InputStream in = Files.newInputStream(file)) {
            Shipment.send(
                    Records.read(in, new InputFormat(null, null, UTF_8, new KeyField("id"))),
                    new Router(usage),
                    sent -> {});
        }
    }

    private static void awaitCaughtUp(Admin admin, String group, Source source) {
        Map<Integer, Bounds> bounds = source.bounds(source.layout().partitions());
        await().atMost(Duration.ofMinutes(2))
                .untilAsserted(() -> assertThat(admin.describe(group).partitions())
                        .allSatisfy(partition -> assertThat(partition.checkpoint())
                                .startsWith(
                                        bounds.get(partition.partition()).end().offset() + "@")));
    }

    private static long seen(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("select count(*) from seen")) {
            return row.next() ? row.getLong(1) : 0;
        }
    }

    private static Map<String, BigDecimal> totals(Connection connection) throws SQLException {
        Map<String, BigDecimal> totals = new TreeMap<>();
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("select customer, amount from totals")) {
            while (rows.next()) {
                totals.put(rows.getString(1), rows.getBigDecimal(2));
            }
        }
        return totals;
    }
}
