package dev.leasehold.zookeeper;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.net.InetAddresses;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.zookeeper.server.NIOServerCnxnFactory;
import org.apache.zookeeper.server.PurgeTxnLog;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.apache.zookeeper.server.persistence.FileTxnLog;
import org.jspecify.annotations.Nullable;

/**
 * A real ZooKeeper server in this JVM, for demonstrations and tests. It listens on loopback only, and its data goes
 * when it is closed. It needs {@code metrics-core} and {@code snappy-java} on the class path.
 */
public final class EmbeddedZooKeeper implements AutoCloseable {
    private static final int TICK_MILLIS = 2_000;
    private static final int NO_CONNECTION_LIMIT = 0;
    /** Small, so that the transaction log is not grown 64 MB at a time. */
    private static final long LOG_GROWTH_BYTES = 1 << 20;

    private final Path data;
    private int port;
    private @Nullable ServerCnxnFactory connections;
    private @Nullable ZooKeeperServer server;

    private EmbeddedZooKeeper(Path data) {
        this.data = data;
    }

    /** Starts a server on a free port. */
    public static EmbeddedZooKeeper start() {
        try {
            EmbeddedZooKeeper zooKeeper = new EmbeddedZooKeeper(Files.createTempDirectory("leasehold-zookeeper"));
            zooKeeper.resume();
            return zooKeeper;
        } catch (IOException e) {
            throw new UncheckedIOException("cannot make a folder for ZooKeeper's data", e);
        }
    }

    /** {@code 127.0.0.1:PORT}. */
    public synchronized String address() {
        return "127.0.0.1:" + port;
    }

    /** Stops serving, and keeps the data. */
    public synchronized void suspend() {
        if (connections != null && server != null) {
            connections.shutdown();
            try {
                server.getTxnLogFactory().close();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        connections = null;
        server = null;
    }

    /** Serves again, on the same port and with the same data. */
    public synchronized void resume() {
        checkState(server == null, "ZooKeeper is already running");
        try {
            FileTxnLog.setPreallocSize(LOG_GROWTH_BYTES);
            connections = new NIOServerCnxnFactory();
            connections.configure(
                    new InetSocketAddress(InetAddresses.forString("127.0.0.1"), port), NO_CONNECTION_LIMIT);
            server = new ZooKeeperServer(data.toFile(), data.toFile(), TICK_MILLIS);
            connections.startup(server);
            port = connections.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException("cannot start ZooKeeper: " + e.getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("interrupted while starting ZooKeeper", e);
        }
    }

    /** Removes all but the newest snapshots and logs. Call it now and then on a server that runs for long. */
    public synchronized void purgeOldLogs() {
        try {
            PurgeTxnLog.purge(data.toFile(), data.toFile(), 3);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    synchronized ZooKeeperServer server() {
        return requireNonNull(server);
    }

    @Override
    public synchronized void close() {
        suspend();
        try {
            if (Files.exists(data)) {
                MoreFiles.deleteRecursively(data, RecursiveDeleteOption.ALLOW_INSECURE);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
