package dev.leasehold.it.support;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.zookeeper.server.quorum.QuorumPeerMain;
import org.slf4j.LoggerFactory;

/**
 * One server of a {@link ZooKeeperEnsemble}, in its own JVM. It has the settings of ZooKeeper's sample configuration,
 * fsync included, except that any number of clients may connect. {@link #stop()} kills it.
 */
public final class ZooKeeperServer extends ServerProcess {
    private static final String EXPIRED = "expired";

    private final int port = Programs.freePort();
    private final List<String> command;

    ZooKeeperServer(int id, List<String> ensembleSettings, List<String> jvmOptions) {
        super("zookeeper");
        List<String> settings = new ArrayList<>(List.of(
                "tickTime=2000",
                "initLimit=10",
                "syncLimit=5",
                "dataDir=" + directory,
                "clientPortAddress=127.0.0.1",
                "clientPort=" + port,
                "maxClientCnxns=0",
                "clientPortListenBacklog=1024",
                "admin.enableServer=false"));
        settings.addAll(ensembleSettings);
        try {
            Files.write(directory.resolve("zoo.cfg"), settings);
            Files.writeString(directory.resolve("myid"), String.valueOf(id));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        List<String> options = new ArrayList<>(jvmOptions);
        options.add("-Dlogback.configurationFile=dev/leasehold/it/support/warnings-only.xml");
        command = Programs.java(options, ZooKeeperServer.class, "./zoo.cfg");
    }

    /** Starts a server that stands alone, with more lines for its {@code zoo.cfg} and more options for its JVM. */
    public static ZooKeeperServer standalone(List<String> settings, List<String> jvmOptions) {
        List<String> options = new ArrayList<>(Programs.smallJvm(256));
        options.addAll(jvmOptions);
        ZooKeeperServer server = new ZooKeeperServer(1, settings, options);
        server.start();
        return server;
    }

    /** Starts the server, again after {@link #stop()}, and waits until it answers, which it does without a quorum. */
    public void start() {
        launch(command, () -> !status().isEmpty());
    }

    public String address() {
        return "127.0.0.1:" + port;
    }

    /** "leader", "follower" or "standalone"; empty while the server is down or has no quorum. */
    public Optional<String> mode() {
        return field("Mode: ");
    }

    /** The server's own count of packets from clients, pings included. Asking for it, or the mode, adds one. */
    public long requestsReceived() {
        return Long.parseLong(field("Received: ").orElseThrow());
    }

    /** Makes this server, which must lead, expire every session as its timer would. Returns how many there were. */
    public int expireSessions() throws IOException {
        Path answer = directory.resolve(EXPIRED);
        Files.deleteIfExists(answer);
        process().getOutputStream().write('x');
        process().getOutputStream().flush();
        await().atMost(Duration.ofMinutes(1))
                .pollInterval(Duration.ofMillis(10))
                .until(() -> answer.toFile().length() > 0);
        return Integer.parseInt(Files.readString(answer));
    }

    private Optional<String> field(String label) {
        return status().lines()
                .filter(line -> line.startsWith(label))
                .map(line -> line.substring(label.length()))
                .findFirst();
    }

    private String status() {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.setSoTimeout(30_000);
            socket.getOutputStream().write("srvr".getBytes(US_ASCII));
            return new String(socket.getInputStream().readAllBytes(), US_ASCII);
        } catch (IOException down) {
            return "";
        }
    }

    /**
     * The child JVM. A byte on its standard input expires the sessions, and the end of that input halts it, so that it
     * cannot outlive the tests.
     */
    public static void main(String[] arguments) throws IOException {
        Peer peer = new Peer();
        new Thread(() -> peer.run(arguments)).start();
        try {
            while (System.in.read() >= 0) {
                Files.writeString(Path.of(EXPIRED), String.valueOf(peer.expireSessions()));
            }
        } finally {
            Runtime.getRuntime().halt(1);
        }
    }

    private static final class Peer extends QuorumPeerMain {
        void run(String[] arguments) {
            try {
                initializeAndRun(arguments);
            } catch (Exception e) {
                LoggerFactory.getLogger(Peer.class).error("ZooKeeper failed", e);
            }
            Runtime.getRuntime().halt(1);
        }

        int expireSessions() {
            var server = quorumPeer.getActiveServer();
            if (server == null || !server.isRunning()) {
                return 0;
            }
            List<Long> sessions =
                    List.copyOf(server.getZKDatabase().getSessionWithTimeOuts().keySet());
            sessions.forEach(server::expire);
            return sessions.size();
        }
    }
}
