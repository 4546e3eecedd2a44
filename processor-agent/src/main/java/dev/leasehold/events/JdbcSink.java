package dev.leasehold.events;

import dev.leasehold.agent.Lease;
import dev.leasehold.agent.LeaseLostException;
import dev.leasehold.source.Event;
import dev.leasehold.source.Position;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.List;
import java.util.function.IntConsumer;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Commits a handler's writes together with the partition's position, and only under the newest fencing token. */
final class JdbcSink implements Sink {
    static final String DDL = """
            create table leasehold_positions (
                group_name varchar(128) not null,
                partition_number integer not null,
                fencing_token bigint not null,
                last_position varchar(200) not null,
                primary key (group_name, partition_number)
            )""";

    private static final String ROW = " where group_name = ? and partition_number = ?";

    private interface Work<T> {
        T run(Connection transaction) throws Exception;
    }

    private final DataSource pool;
    private final String group;
    private final TransactionalHandler handler;
    private final PartitionContext partition;
    private final Lease lease;
    private String committed = "";

    JdbcSink(DataSource pool, String group, TransactionalHandler handler, PartitionContext partition) {
        this.pool = pool;
        this.group = group;
        this.handler = handler;
        this.partition = partition;
        this.lease = partition.lease();
    }

    /** Creates the table unless it can be read, so that a user without the right to create it needs only a migration. */
    static void prepare(DataSource pool) {
        String probe = "select 1 from leasehold_positions where 1 = 0";
        try (Connection connection = pool.getConnection()) {
            connection.setAutoCommit(true);
            SQLException refusal = attempt(connection, probe) == null ? null : attempt(connection, DDL);
            // Another agent may have created it meanwhile.
            if (refusal != null && attempt(connection, probe) != null) {
                throw refusal;
            }
        } catch (SQLException e) {
            throw new IllegalStateException(
                    "cannot read or create the table leasehold_positions: " + e.getMessage(), e);
        }
    }

    @Override
    public boolean keepsPosition() {
        return true;
    }

    /** Raising the token locks the row, so a commit whose outcome was unknown has been decided before it is read. */
    @Override
    public Position resume(Checkpoint checkpoint) throws Exception {
        long token = lease.fencingToken();
        String given = checkpoint.position().toString();
        committed = inTransaction(transaction -> {
            update(
                    transaction,
                    "set fencing_token = ?" + ROW + " and fencing_token <= ?",
                    token,
                    group,
                    lease.partition(),
                    token);
            try (PreparedStatement select = prepare(
                            transaction,
                            "select fencing_token, last_position from leasehold_positions" + ROW,
                            group,
                            lease.partition());
                    ResultSet row = select.executeQuery()) {
                if (!row.next()) {
                    execute(
                            transaction,
                            "insert into leasehold_positions values (?, ?, ?, ?)",
                            group,
                            lease.partition(),
                            token,
                            given);
                    return given;
                }
                if (row.getLong(1) != token) {
                    throw new SQLException(
                            "leasehold_positions has fencing token " + row.getLong(1) + ", above this lease's " + token
                                    + ": the partition has a newer owner, or the group's tokens began anew");
                }
                if (checkpoint.copy()) {
                    return row.getString(2);
                }
            }
            update(transaction, "set last_position = ?" + ROW, given, group, lease.partition());
            return given;
        });
        return Position.parse(committed);
    }

    @Override
    public boolean deliver(List<Event> events, Position next, IntConsumer done) throws Exception {
        committed = inTransaction(transaction -> {
            if (!events.isEmpty()) {
                handler.handle(Collections.unmodifiableList(events), transaction, partition);
            }
            // Last, so that a handler that hangs does not hold the row against the next owner.
            int fenced = update(
                    transaction,
                    "set last_position = ?" + ROW + " and fencing_token = ? and last_position = ?",
                    next.toString(),
                    group,
                    lease.partition(),
                    lease.fencingToken(),
                    committed);
            if (fenced != 1) {
                throw new LeaseLostException(lease);
            }
            return next.toString();
        });
        return true;
    }

    private <T> T inTransaction(Work<T> work) throws Exception {
        try (Connection connection = pool.getConnection()) {
            connection.setAutoCommit(false);
            try {
                T result = work.run(connection);
                connection.commit();
                return result;
            } catch (Exception | Error failure) {
                try {
                    connection.rollback();
                } catch (SQLException alsoFailed) {
                    failure.addSuppressed(alsoFailed);
                }
                throw failure;
            }
        }
    }

    private static int update(Connection connection, String clauses, Object... values) throws SQLException {
        return execute(connection, "update leasehold_positions " + clauses, values);
    }

    private static int execute(Connection connection, String sql, Object... values) throws SQLException {
        try (PreparedStatement statement = prepare(connection, sql, values)) {
            return statement.executeUpdate();
        }
    }

    private static PreparedStatement prepare(Connection connection, String sql, Object... values) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        for (int i = 0; i < values.length; i++) {
            statement.setObject(i + 1, values[i]);
        }
        return statement;
    }

    private static @Nullable SQLException attempt(Connection connection, String sql) {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
            return null;
        } catch (SQLException e) {
            return e;
        }
    }
}
