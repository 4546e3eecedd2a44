package dev.leasehold.examples;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.leasehold.events.EventProcessor;
import dev.leasehold.source.Event;
import dev.leasehold.source.NewEvent;
import dev.leasehold.source.Source;
import dev.leasehold.source.Sources;
import dev.leasehold.source.postgres.PostgresOutbox;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import javax.sql.DataSource;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * Sums usage per customer, exactly, however often a process dies or a file is sent again. The first stage reads records
 * routed by their id, drops those it has seen, and appends the rest to an outbox routed by customer. The second adds
 * them up. Each commits its writes together with its position.
 *
 * <pre>
 * java -cp service/target/leasehold.jar Billing.java ZOOKEEPER SOURCE_URI JDBC_URL [LEASE_MILLIS]
 * leasehold produce --source SOURCE_URI --stream usage --key-field id usage.csv    # columns: id,customer,amount
 * psql -c 'select * from totals'
 * </pre>
 */
public final class Billing {
    private static final ObjectMapper JSON = new ObjectMapper();

    private Billing() {}

    public static void main(String[] args) throws Exception {
        Duration lease = Duration.ofMillis(args.length > 3 ? Long.parseLong(args[3]) : 10_000);
        String id = "billing-" + ProcessHandle.current().pid();
        // A real application would use its connection pool.
        PGSimpleDataSource database = new PGSimpleDataSource();
        database.setUrl(args[2]);
        Source usage = Sources.open(args[1], "usage");
        PostgresOutbox charges = PostgresOutbox.open(args[2], "charges");
        createSchema(database, usage, charges);

        List<EventProcessor> stages = List.of(
                EventProcessor.builder()
                        .connect(args[0])
                        .group("deduplicate")
                        .agent(agent -> agent.id(id).leaseDuration(lease))
                        .source(usage)
                        .inTransaction(
                                database,
                                (events, transaction, partition) -> passOnUnseen(events, transaction, charges))
                        .build(),
                EventProcessor.builder()
                        .connect(args[0])
                        .group("sum")
                        .agent(agent -> agent.id(id).leaseDuration(lease))
                        .source(charges)
                        .inTransaction(database, (events, transaction, partition) -> addUp(events, transaction))
                        .build());
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stages.forEach(EventProcessor::close)));
        stages.forEach(EventProcessor::start);
        System.out.println("billing is running");
        Thread.currentThread().join();
    }

    static void createSchema(DataSource database, Source usage, Source charges) throws SQLException {
        usage.create(8);
        charges.create(8);
        try (Connection connection = database.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute("""
                    select pg_advisory_xact_lock(1);
                    create table if not exists seen (id text primary key);
                    create table if not exists totals (customer text primary key, amount numeric not null)""");
        }
    }

    private static void passOnUnseen(List<Event> events, Connection transaction, PostgresOutbox charges)
            throws SQLException, IOException {
        try (PreparedStatement see =
                transaction.prepareStatement("insert into seen values (?) on conflict do nothing")) {
            for (Event event : events) {
                JsonNode record = JSON.readTree(event.value());
                see.setString(1, event.key());
                if (see.executeUpdate() == 1) {
                    charges.append(
                            transaction,
                            NewEvent.of(
                                    record.required("customer").asText(),
                                    record.required("amount").asText()));
                }
            }
        }
    }

    private static void addUp(List<Event> events, Connection transaction) throws SQLException {
        try (PreparedStatement add = transaction.prepareStatement("insert into totals values (?, ?)"
                + " on conflict (customer) do update set amount = totals.amount + excluded.amount")) {
            for (Event event : events) {
                add.setString(1, event.key());
                add.setBigDecimal(2, new BigDecimal(event.text()));
                add.addBatch();
            }
            add.executeBatch();
        }
    }
}
