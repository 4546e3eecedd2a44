package dev.leasehold.zookeeper;

import com.google.common.net.HostAndPort;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.function.Consumer;
import org.apache.jute.BinaryOutputArchive;
import org.apache.jute.Record;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.proto.ConnectRequest;
import org.apache.zookeeper.proto.RequestHeader;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks a server for a session and closes it again, to learn whether a handle is worth making. A handle logs a stack
 * trace for each failure and tells its owner nothing. An open port proves too little: a server without a quorum accepts
 * connections, and then hangs up.
 */
final class Probe {
    private static final Logger LOG = LoggerFactory.getLogger(Probe.class);

    /** Only a backstop: whoever waits for a reply loses patience sooner, and abandons the probe. */
    private static final int TIMEOUT_MILLIS = 10_000;

    private static final Obstacle HUNG_UP =
            new Obstacle("the server hung up, so it has no quorum, has too many connections, or expects TLS", false);

    /** Names the address that served, if one did. A server that is down or silent puts up no obstacle. */
    record Outcome(@Nullable InetAddress serving, @Nullable Obstacle obstacle) {}

    private final HostAndPort server;
    private final Addresses addresses;
    private final @Nullable Tls tls;
    private final Socket socket = new Socket();

    Probe(String server, Addresses addresses, @Nullable Tls tls) {
        this.addresses = addresses;
        this.server = HostAndPort.fromString(server);
        this.tls = tls;
    }

    /** Blocks. It reports once, as soon as it knows, and tidies up afterwards. */
    void run(int connectMillis, Consumer<Outcome> report) {
        boolean serving = false;
        try (socket) {
            InetAddress address = addresses.next(server.getHost());
            socket.connect(new InetSocketAddress(address, server.getPort()), connectMillis);
            socket.setSoTimeout(TIMEOUT_MILLIS);
            socket.setTcpNoDelay(true);
            Socket link = tls == null ? socket : tls.secure(socket, server.getHost());
            send(link, new ConnectRequest(0, 0, TIMEOUT_MILLIS, 0, new byte[16], false));
            // The length of the answer. Anything else here is a TLS alert, or not ZooKeeper.
            if (new DataInputStream(link.getInputStream()).readInt() >>> Byte.SIZE != 0) {
                throw new IOException("not an answer from ZooKeeper");
            }
            serving = true;
            report.accept(new Outcome(address, null));
            send(link, new RequestHeader(1, ZooDefs.OpCode.closeSession));
            link.getInputStream().transferTo(OutputStream.nullOutputStream());
        } catch (IOException | RuntimeException e) {
            if (!serving) {
                report.accept(new Outcome(null, explain(e)));
                LOG.debug("No session from {}: {}", server, e.toString());
            }
        }
    }

    void abandon() {
        try {
            socket.close();
        } catch (IOException e) {
            LOG.debug("Could not close the probe of {}: {}", server, e.toString());
        }
    }

    private @Nullable Obstacle explain(Exception error) {
        if (!(error instanceof IOException broken)) {
            return new Obstacle(String.valueOf(error.getMessage()), true);
        } else if (!socket.isConnected() || broken instanceof SocketTimeoutException) {
            return null;
        }
        return tls == null ? HUNG_UP : Tls.explain(broken);
    }

    private static void send(Socket link, Record message) throws IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        message.serialize(BinaryOutputArchive.getArchive(body), "message");
        ByteArrayOutputStream packet = new ByteArrayOutputStream();
        BinaryOutputArchive.getArchive(packet).writeBuffer(body.toByteArray(), "packet");
        packet.writeTo(link.getOutputStream());
    }
}
