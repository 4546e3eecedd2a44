package dev.leasehold.source.postgres;

import static java.util.Objects.requireNonNullElse;

import dev.leasehold.source.SourceException;
import dev.leasehold.source.Streams;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one stream's statements, each in a transaction of its own, and words their failures. */
final class Database implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Database.class);
    private static final Duration CHECK_AFTER_IDLE = Duration.ofMillis(100);

    private static final Duration LONGEST_SILENCE = Duration.ofMinutes(1);

    /** Ours for a missing stream; then those of a missing function and a missing table. */
    private static final Set<String> NO_STREAM = Set.of("LH001", "42883", "42P01");

    interface Connector {
        Connection connect() throws SQLException;
    }

    interface Work<T> {
        T run(Connection connection) throws SQLException;
    }

    interface Row<T> {
        T read(ResultSet row) throws SQLException;
    }

    private record Idle(Connection connection, long sinceNanos) {}

    final String stream;
    private final Connector connector;
    private final int keepIdle;
    private final Deque<Idle> idle = new ArrayDeque<>();
    private final Semaphore permits = new Semaphore(8);
    private boolean closed;

    Database(Connector connector, int keepIdle, String stream) {
        this.connector = connector;
        this.keepIdle = keepIdle;
        this.stream = Streams.checkName(stream);
    }

    /** The same database through one connection that stays open. */
    Database dedicated() {
        return new Database(connector, 1, stream);
    }

    <T> List<T> query(String sql, Row<T> reader, Object... parameters) {
        return use(connection -> {
            try (PreparedStatement statement = connection.prepareStatement(sql)) {
                for (int i = 0; i < parameters.length; i++) {
                    statement.setObject(i + 1, parameters[i]);
                }
                try (ResultSet rows = statement.executeQuery()) {
                    List<T> answers = new ArrayList<>();
                    while (rows.next()) {
                        answers.add(reader.read(rows));
                    }
                    return answers;
                }
            }
        });
    }

    <T> T use(Work<T> work) {
        Connection connection = null;
        permits.acquireUninterruptibly();
        try {
            connection = borrow();
            T result = work.run(connection);
            connection = keep(connection) ? null : connection;
            return result;
        } catch (SQLException e) {
            throw failure(e, connection != null);
        } finally {
            discard(connection);
            permits.release();
        }
    }

    private Connection borrow() throws SQLException {
        for (Idle kept = takeIdle(); kept != null; kept = takeIdle()) {
            if (System.nanoTime() - kept.sinceNanos() < CHECK_AFTER_IDLE.toNanos()
                    || kept.connection().isValid(5)) {
                return kept.connection();
            }
            discard(kept.connection());
        }
        Connection connection = connector.connect();
        try {
            connection.setAutoCommit(true);
            // Sequencing must see what was committed while it waited for its lock.
            connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
            if (connection.getNetworkTimeout() == 0) {
                // A server that vanishes without a reset would otherwise hold its reader for ever.
                connection.setNetworkTimeout(Runnable::run, Math.toIntExact(LONGEST_SILENCE.toMillis()));
            }
            return connection;
        } catch (SQLException e) {
            discard(connection);
            throw e;
        }
    }

    private synchronized @Nullable Idle takeIdle() {
        return idle.pollLast();
    }

    private synchronized boolean keep(Connection connection) {
        return !closed && idle.size() < keepIdle && idle.add(new Idle(connection, System.nanoTime()));
    }

    private SourceException failure(SQLException cause, boolean connected) {
        String state = requireNonNullElse(cause.getSQLState(), "08");
        if (NO_STREAM.contains(state)) {
            return Streams.missing(stream);
        }
        // Further lines say where in our SQL it happened.
        String reason = String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
        boolean connectionLost = state.startsWith("08") || state.startsWith("57P");
        return new SourceException("PostgreSQL: " + reason, cause, connected && connectionLost);
    }

    @Override
    public synchronized void close() {
        closed = true;
        idle.forEach(kept -> discard(kept.connection()));
        idle.clear();
    }

    private static void discard(@Nullable Connection connection) {
        try {
            if (connection != null) {
                connection.close();
            }
        } catch (SQLException e) {
            LOG.debug("Could not close a connection to PostgreSQL", e);
        }
    }
}
