package dev.leasehold.it.support;

import com.google.common.net.HostAndPort;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.LockSupport;

/**
 * A TCP relay to a server on loopback, which can cut and delay traffic. A cut is silent, as a pulled cable is: neither
 * end sees an error or the other's close, and what was sent meanwhile arrives late, once the link is restored.
 */
public final class Relay implements AutoCloseable {
    /** Requests flow from whoever connected to the relay; replies flow back. */
    public enum Direction {
        REQUESTS,
        REPLIES
    }

    /** No bytes stand for the end of the stream. */
    @SuppressWarnings("ArrayRecordComponent") // Private, and never compared.
    private record Chunk(byte[] bytes, long dueNanos) {}

    private final ServerSocket listener;
    private final int serverPort;
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final Set<Direction> cuts = EnumSet.noneOf(Direction.class);
    private volatile long delayNanos;
    private volatile long patienceNanos;

    /** Starts relaying to {@code 127.0.0.1:port}. */
    public Relay(String serverAddress) {
        HostAndPort server = HostAndPort.fromString(serverAddress);
        if (!server.getHost().equals("127.0.0.1")) {
            throw new IllegalArgumentException("a relay serves only 127.0.0.1, not " + serverAddress);
        }
        serverPort = server.getPort();
        try {
            listener = new ServerSocket(0, 1024, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        spawn(this::accept);
    }

    /** What clients connect to instead of the server. */
    public String address() {
        return "127.0.0.1:" + listener.getLocalPort();
    }

    /** Whether anyone is connected through it. */
    public boolean isInUse() {
        return !sockets.isEmpty();
    }

    /** Holds back all traffic, also that of later connections. */
    public synchronized void cut() {
        cuts.addAll(EnumSet.allOf(Direction.class));
    }

    /** Holds back one direction. With only replies cut, the server applies writes that the client never hears of. */
    public synchronized void cut(Direction direction) {
        cuts.add(direction);
    }

    /** Ends a cut and delivers what was held back. */
    public synchronized void restore() {
        cuts.clear();
        notifyAll();
    }

    /** Adds this latency in each direction, without limiting throughput. */
    public void delay(Duration eachWay) {
        delayNanos = eachWay.toNanos();
    }

    /** Keeps a new connection open for so long while the server refuses it, in place of a client that would retry. */
    public void awaitServer(Duration atMost) {
        patienceNanos = atMost.toNanos();
    }

    /** Closes the present connections, so that what a cut held back is lost. New ones are still accepted. */
    public void dropConnections() {
        sockets.forEach(this::discard);
    }

    @Override
    public void close() {
        closeQuietly(listener);
        dropConnections();
        restore();
    }

    private void accept() {
        try {
            while (true) {
                Socket client = listener.accept();
                sockets.add(client);
                spawn(() -> connect(client));
            }
        } catch (IOException closed) {
            dropConnections();
        }
    }

    private void connect(Socket client) {
        try {
            awaitOpen(Direction.REQUESTS);
            Socket server = dial();
            sockets.add(server);
            server.setTcpNoDelay(true);
            carry(server, client, Direction.REPLIES);
            carry(client, server, Direction.REQUESTS);
        } catch (IOException | InterruptedException refused) {
            discard(client);
        }
    }

    private Socket dial() throws IOException, InterruptedException {
        long deadline = System.nanoTime() + patienceNanos;
        while (true) {
            try {
                return new Socket(InetAddress.getLoopbackAddress(), serverPort);
            } catch (ConnectException refused) {
                if (System.nanoTime() - deadline >= 0) {
                    throw refused;
                }
                Thread.sleep(50);
            }
        }
    }

    // Reading and writing have a thread each, so that chunks wait out their delays side by side.
    private void carry(Socket from, Socket to, Direction direction) {
        BlockingQueue<Chunk> inFlight = new LinkedBlockingQueue<>();
        spawn(() -> read(from, inFlight));
        spawn(() -> {
            write(inFlight, to, direction);
            discard(from);
            discard(to);
        });
    }

    private void read(Socket from, BlockingQueue<Chunk> inFlight) {
        byte[] buffer = new byte[32 * 1024];
        try {
            InputStream in = from.getInputStream();
            for (int length = in.read(buffer); length > 0; length = in.read(buffer)) {
                inFlight.add(new Chunk(Arrays.copyOf(buffer, length), System.nanoTime() + delayNanos));
            }
        } catch (IOException reset) {
            // Passed on as the end of the stream.
        }
        inFlight.add(new Chunk(new byte[0], System.nanoTime() + delayNanos));
    }

    private void write(BlockingQueue<Chunk> inFlight, Socket to, Direction direction) {
        try {
            to.setTcpNoDelay(true);
            Chunk chunk;
            do {
                chunk = inFlight.take();
                while (chunk.dueNanos() - System.nanoTime() > 0) {
                    LockSupport.parkNanos(chunk.dueNanos() - System.nanoTime());
                }
                awaitOpen(direction);
                to.getOutputStream().write(chunk.bytes());
            } while (chunk.bytes().length > 0);
        } catch (IOException | InterruptedException gone) {
            // The caller closes both ends.
        }
    }

    private synchronized void awaitOpen(Direction direction) throws InterruptedException {
        while (cuts.contains(direction)) {
            wait();
        }
    }

    private void discard(Socket socket) {
        sockets.remove(socket);
        closeQuietly(socket);
    }

    private static void closeQuietly(Closeable socket) {
        try {
            socket.close();
        } catch (IOException alreadyBroken) {
            // Nothing is left to release.
        }
    }

    private static void spawn(Runnable task) {
        Thread thread = new Thread(task, "relay");
        thread.setDaemon(true);
        thread.start();
    }
}
