package dev.leasehold.bench.events;

import dev.leasehold.it.support.PostgresServer;
import dev.leasehold.source.postgres.PostgresOutbox;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** A poller that locks, deletes and returns a batch in one statement, and commits once it has handled it. */
final class PostgresRival implements Rival {
    private static final int APPENDS = 3_000;

    private final PostgresServer server = new PostgresServer("shared_buffers=1GB", "max_wal_size=4GB");

    @Override
    public String loopName() {
        return "a FOR UPDATE SKIP LOCKED poller";
    }

    @Override
    public double targetRatio() {
        return 2;
    }

    @Override
    public String uri() {
        return server.uri();
    }

    @Override
    public int backlog() {
        return 400_000;
    }

    @Override
    public boolean needsFreshBacklog() {
        return true;
    }

    @Override
    public Tally consume(String stream, int events) throws SQLException {
        try (Connection connection = server.connect();
                Statement setup = connection.createStatement();
                PreparedStatement take = connection.prepareStatement("delete from queue where id = any (array("
                        + "select id from queue order by id limit " + Backlog.BATCH + " for update skip locked))"
                        + " returning id, key, value, appended_at")) {
            createQueue(setup);
            setup.execute(
                    "insert into queue (key, value) select 'c-1000', repeat('x', 100)::bytea from generate_series(1, "
                            + events + ")");
            setup.execute("analyze queue");
            connection.setAutoCommit(false);
            Tally tally = new Tally(events);
            while (!tally.isComplete()) {
                try (ResultSet rows = take.executeQuery()) {
                    while (rows.next()) {
                        tally.count((int) (rows.getLong(1) % Tally.PARTITIONS), rows.getBytes(3));
                    }
                }
                connection.commit();
            }
            setup.execute("drop table queue");
            connection.commit();
            return tally;
        }
    }

    /** Microseconds for a statement within an open transaction: an append to the outbox, and a plain insert. */
    double[] appendAndInsertMicros(PostgresOutbox outbox) throws SQLException {
        byte[] value = Backlog.value();
        try (Connection connection = server.connect();
                Statement setup = connection.createStatement();
                PreparedStatement insert =
                        connection.prepareStatement("insert into queue (key, value) values (?, ?)")) {
            connection.setAutoCommit(false);
            createQueue(setup);
            double[] micros = new double[2];
            for (int i = 0; i < APPENDS; i++) {
                long began = System.nanoTime();
                outbox.append(connection, "c-" + i, value);
                long between = System.nanoTime();
                insert.setString(1, "c-" + i);
                insert.setBytes(2, value);
                insert.execute();
                micros[0] += (between - began) / 1e3 / APPENDS;
                micros[1] += (System.nanoTime() - between) / 1e3 / APPENDS;
            }
            connection.rollback();
            return micros;
        }
    }

    private static void createQueue(Statement setup) throws SQLException {
        setup.execute("create table queue (id bigserial primary key, key text, value bytea not null,"
                + " appended_at timestamptz not null default clock_timestamp())");
    }

    @Override
    public void close() {
        server.close();
    }
}
