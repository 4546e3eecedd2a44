package dev.leasehold.it.support;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.zookeeper.server.quorum.QuorumPeerMain;

/**
 * One server of a {@link ZooKeeperEnsemble}, in its own JVM. It has the settings of ZooKeeper's sample configuration,
 * fsync included, except that any number of clients may connect. {@link #stop()} kills it.
 */
public final class ZooKeeperServer extends ServerProcess {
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

    /** The child JVM. It halts when its standard input closes, so it cannot outlive the tests. */
    public static void main(String[] arguments) throws IOException {
        new Thread(() -> QuorumPeerMain.main(arguments)).start();
        System.in.transferTo(OutputStream.nullOutputStream());
        Runtime.getRuntime().halt(1);
    }
}
