package dev.leasehold.it.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.net.HostAndPort;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RelayTest {
    @AutoClose
    private Relay relay;

    @AutoClose
    private Socket client;

    @AutoClose
    private Socket server;

    @BeforeEach
    void connect() throws IOException {
        try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            relay = new Relay("127.0.0.1:" + listener.getLocalPort());
            client = new Socket(
                    InetAddress.getLoopbackAddress(),
                    HostAndPort.fromString(relay.address()).getPort());
            server = listener.accept();
        }
    }

    @Test
    void cutHidesBytesAndTheCloseUntilRestored() throws IOException {
        relay.cut();
        client.getOutputStream().write(7);
        client.close();
        assertSilent(server);

        relay.restore();
        assertThat(server.getInputStream().readAllBytes()).containsExactly(7);
    }

    @Test
    void requestArrivesWhileItsReplyIsLost() throws IOException {
        relay.cut(Relay.Direction.REPLIES);
        client.getOutputStream().write(7);
        assertThat(server.getInputStream().read()).isEqualTo(7);
        server.getOutputStream().write(8);
        assertSilent(client);

        relay.dropConnections();
        relay.restore();
        assertThat(client.getInputStream().readAllBytes()).isEmpty();
    }

    @Test
    void delayedBytesNeverArriveEarly() throws IOException {
        relay.delay(Duration.ofMillis(50));
        long sent = System.nanoTime();
        client.getOutputStream().write(7);
        assertThat(server.getInputStream().read()).isEqualTo(7);
        assertThat(Duration.ofNanos(System.nanoTime() - sent)).isGreaterThanOrEqualTo(Duration.ofMillis(50));
    }

    @Test
    void aPatientRelayWaitsForAServerThatListensLate() throws IOException {
        int port = Programs.freePort();
        try (Relay patient = new Relay("127.0.0.1:" + port)) {
            patient.awaitServer(Duration.ofMinutes(1));
            int front = HostAndPort.fromString(patient.address()).getPort();
            try (Socket early = new Socket(InetAddress.getLoopbackAddress(), front)) {
                early.getOutputStream().write(7);
                assertSilent(early);

                try (ServerSocket late = new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
                        Socket accepted = late.accept()) {
                    assertThat(accepted.getInputStream().read()).isEqualTo(7);
                }
            }
        }
    }

    private static void assertSilent(Socket socket) throws IOException {
        socket.setSoTimeout(100);
        assertThatThrownBy(() -> socket.getInputStream().read()).isInstanceOf(SocketTimeoutException.class);
        socket.setSoTimeout(0);
    }
}
