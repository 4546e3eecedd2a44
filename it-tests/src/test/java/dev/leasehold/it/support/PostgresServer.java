package dev.leasehold.it.support;

import com.google.common.base.Supplier;
import com.google.common.base.Suppliers;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** A PostgreSQL cluster that trusts its one user. PostgreSQL refuses to run as root, so root runs it as nobody. */
public final class PostgresServer extends ServerProcess {
    private static final Supplier<PostgresServer> SHARED = Suppliers.memoize(() -> new PostgresServer("fsync=off"));
    private static final boolean ROOT = "root".equals(System.getProperty("user.name"));

    private final int port = Programs.freePort();
    private final List<String> command;

    /** Creates and starts a cluster with these {@code name=value} settings, and waits until it serves. */
    public PostgresServer(String... settings) {
        super("postgres");
        if (ROOT) {
            giveDirectoryToNobody();
        }
        runToEnd(command("initdb", "-D", "data", "-U", "leasehold", "-A", "trust", "-E", "UTF8", "--no-locale", "-N"));
        command = command("postgres", "-D", "data", "-h", "127.0.0.1", "-p", String.valueOf(port), "-k", "");
        for (String setting : settings) {
            command.addAll(List.of("-c", setting));
        }
        start();
    }

    /** One cluster for all tests of this JVM. Give streams unique names, and do not close it. */
    public static PostgresServer shared() {
        return SHARED.get();
    }

    /** Starts the server again after {@link #stop()}, on the same port and data. */
    public void start() {
        launch(command, () -> {
            try (Connection connection = connect()) {
                return connection.isValid(5);
            }
        });
    }

    public String uri() {
        return uri("postgres");
    }

    public Connection connect() throws SQLException {
        return DriverManager.getConnection(uri());
    }

    /** Creates an empty database and returns its URI. */
    public String createDatabase(String name) throws SQLException {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            statement.execute("create database " + name);
        }
        return uri(name);
    }

    /** The statements that make the database again, as JDBC can run them. */
    public String dump(String database) throws IOException {
        List<String> dump = command("pg_dump", "-h", "127.0.0.1", "-p", String.valueOf(port), "-U", "leasehold");
        dump.addAll(List.of("--no-owner", "--inserts", "-f", "dump.sql", database));
        runToEnd(dump);
        // Without comments, psql's own commands and empty lines.
        return Files.readString(directory.resolve("dump.sql")).replaceAll("(?m)^(--.*|\\\\.*|)\n", "");
    }

    @Override
    void end(Process running) {
        runToEnd(command("pg_ctl", "stop", "-D", "data", "-m", "fast"));
    }

    private String uri(String database) {
        return "jdbc:postgresql://127.0.0.1:" + port + "/" + database + "?user=leasehold";
    }

    private void giveDirectoryToNobody() {
        try {
            Files.setOwner(
                    directory,
                    FileSystems.getDefault().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<String> command(String program, String... arguments) {
        List<String> command = new ArrayList<>();
        if (ROOT) {
            command.addAll(List.of(Programs.require("runuser", Path.of("/sbin")).toString(), "-u", "nobody", "--"));
        }
        command.add(Programs.require(program, debianDirectories()).toString());
        command.addAll(List.of(arguments));
        return command;
    }

    private static Path[] debianDirectories() {
        return Arrays.stream(Objects.requireNonNullElse(new File("/usr/lib/postgresql").listFiles(), new File[0]))
                .sorted(Comparator.reverseOrder())
                .map(version -> version.toPath().resolve("bin"))
                .toArray(Path[]::new);
    }
}
