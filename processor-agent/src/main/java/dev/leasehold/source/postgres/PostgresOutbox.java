package dev.leasehold.source.postgres;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingInt;

import com.google.common.collect.Lists;
import com.google.common.io.Resources;
import com.google.common.primitives.Ints;
import dev.leasehold.source.Bounds;
import dev.leasehold.source.Generation;
import dev.leasehold.source.Layout;
import dev.leasehold.source.NewEvent;
import dev.leasehold.source.Position;
import dev.leasehold.source.Reader;
import dev.leasehold.source.ResizableSource;
import dev.leasehold.source.Retention;
import dev.leasehold.source.Routed;
import dev.leasehold.source.Sources;
import dev.leasehold.source.Streams;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A stream in PostgreSQL tables, to which you can append inside your own transaction. If one append commits before
 * another is made, as when both transactions lock the same row first, their events arrive in that order. The file
 * that {@link #ddl} returns explains how.
 */
public final class PostgresOutbox implements ResizableSource {
    private static final int FORMAT = 1;

    private final Database database;

    /** An outbox that borrows connections from your pool. Each of its readers holds one. */
    public PostgresOutbox(DataSource pool, String stream) {
        this(new Database(pool::getConnection, 0, stream));
    }

    private PostgresOutbox(Database database) {
        this.database = database;
    }

    /** Opens {@code jdbc:postgresql://host:port/database?user=…&password=…} with up to eight connections. */
    public static PostgresOutbox open(String url, String stream) {
        // The driver logs and quotes URLs that it cannot parse, so it is given the parameters separately.
        String address = Sources.address(url);
        checkArgument(
                address.matches("jdbc:postgresql://[^/]+/[^/]*"),
                "a PostgreSQL URI looks like jdbc:postgresql://host:port/database?user=…&password=…");
        Properties settings = new Properties();
        settings.putAll(Map.of("ApplicationName", "leasehold", "socketTimeout", "60", "tcpKeepAlive", "true"));
        settings.putAll(Sources.parameters(url));
        return new PostgresOutbox(new Database(() -> DriverManager.getConnection(address, settings), 8, stream));
    }

    /** The SQL that creates the outbox's tables and functions, for a migration tool. {@link #create} runs it if need be. */
    public static String ddl() {
        try {
            return Resources.toString(Resources.getResource(PostgresOutbox.class, "outbox.sql"), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Appends an event in the connection's transaction: it is delivered if, and only if, that commits. */
    public void append(Connection connection, @Nullable String key, byte[] value) throws SQLException {
        append(connection, NewEvent.of(key, value));
    }

    /** The same, for an event with an id or headers. */
    public void append(Connection connection, NewEvent event) throws SQLException {
        try (PreparedStatement statement =
                connection.prepareStatement("select leasehold_append_bytes(?, ?, ?, ?::text[])")) {
            statement.setString(1, stream());
            statement.setString(2, event.key());
            statement.setBytes(3, event.value());
            statement.setString(4, headers(event));
            statement.execute();
        }
    }

    /** All of the events are appended, or none. */
    @Override
    public boolean append(Generation generation, List<Routed> routedEvents) {
        // A stable sort. Rows are read by partition, which is quicker when those of one lie together.
        List<Routed> events =
                routedEvents.stream().sorted(comparingInt(Routed::partition)).toList();
        return database.query(
                        "select leasehold_append_routed(?, ?, ?, ?, ?::text[], ?, ?::text[])",
                        row -> row.getBoolean(1),
                        stream(),
                        generation.firstPartition(),
                        generation.size(),
                        events.stream().mapToInt(Routed::partition).toArray(),
                        events.stream().map(routed -> routed.event().key()).toArray(String[]::new),
                        events.stream().map(routed -> routed.event().value()).toArray(byte[][]::new),
                        events.stream().map(routed -> headers(routed.event())).toArray(String[]::new))
                .get(0);
    }

    /** As an array literal, because the arrays in an array would all have to be of one length. */
    private static @Nullable String headers(NewEvent event) {
        if (event.headers().isEmpty()) {
            return null;
        }
        return event.headers().entrySet().stream()
                .flatMap(header -> Stream.of(header.getKey(), header.getValue()))
                .map(text -> '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"')
                .collect(Collectors.joining(",", "{", "}"));
    }

    @Override
    public String kind() {
        return "postgresql";
    }

    @Override
    public String stream() {
        return database.stream;
    }

    @Override
    public void create(int partitions) {
        Streams.checkPartitions(partitions);
        database.use(PostgresOutbox::installIfAbsent);
        checkFormat();
        database.query("select leasehold_create(?, ?)", row -> true, stream(), partitions);
        Streams.checkCreated(this, partitions);
    }

    private static boolean installIfAbsent(Connection connection) throws SQLException {
        connection.setAutoCommit(false);
        try (Statement statement = connection.createStatement()) {
            statement.execute("select pg_advisory_xact_lock(1818583410, 0)");
            boolean absent;
            // Not to_regclass, whose cache may be older than the lock.
            try (ResultSet found = statement.executeQuery(
                    "select from pg_tables where tablename = 'leasehold_schema' and schemaname = any (current_schemas(false))")) {
                absent = !found.next();
            }
            if (absent) {
                statement.execute(ddl());
            }
            connection.commit();
            connection.setAutoCommit(true);
            return absent;
        }
    }

    private void checkFormat() {
        for (int stored : database.query("select format from leasehold_schema", row -> row.getInt(1))) {
            Streams.checkFormat(stream(), stored, FORMAT);
        }
    }

    @Override
    public Layout layout() {
        checkFormat();
        List<Map.Entry<String, Generation>> rows = database.query(
                """
                select s.id, p.generation, count(*) from leasehold_stream(?) s join leasehold_partitions p using (stream)
                 where p.generation >= 0 group by 1, 2 order by 2""", row -> Map.entry(row.getString(1), new Generation(row.getInt(2), row.getInt(3))), stream());
        return new Layout(rows.get(0).getKey(), Lists.transform(rows, Map.Entry::getValue));
    }

    /** Waits for the open transactions that have appended, for up to a minute. */
    @Override
    public boolean advanceTo(Layout resized) {
        return new OutboxSeal(database).advanceTo(resized);
    }

    @Override
    public Map<Integer, Bounds> bounds(Collection<Integer> partitions) {
        return database
                .query(
                        "select * from leasehold_bounds(?, ?)",
                        row -> {
                            Position start = new Position(row.getLong(3), row.getString(1));
                            // A partition that was cleaned up has no batch left to give its end.
                            Position end = start.at(Math.max(start.offset(), row.getLong(4)));
                            return Map.entry(row.getInt(2), new Bounds(start, end));
                        },
                        stream(),
                        Ints.toArray(Set.copyOf(partitions)))
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    @Override
    public Reader openReader() {
        return new OutboxReader(this, database.dedicated());
    }

    @Override
    public Optional<Retention> retention() {
        return Optional.of(new OutboxRetention(this, database));
    }

    @Override
    public void close() {
        database.close();
    }
}
