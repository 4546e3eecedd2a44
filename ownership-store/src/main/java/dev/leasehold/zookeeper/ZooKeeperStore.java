package dev.leasehold.zookeeper;

import com.google.common.net.HostAndPort;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.core.store.GroupRef;
import dev.leasehold.core.store.Reply;
import dev.leasehold.core.store.Request;
import dev.leasehold.core.store.Store;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The store on a ZooKeeper ensemble. It works through one {@link Session} at a time, and takes the servers in turn. */
final class ZooKeeperStore implements Store {
    private static final Logger LOG = LoggerFactory.getLogger(ZooKeeperStore.class);
    private static final long FIRST_PAUSE_MILLIS = 20;
    private static final int SHORTEST_PROBE_MILLIS = 250;

    private record Queued(GroupRef group, Request request, Consumer<Reply> onReply) {}

    private final ZooKeeperOptions options;
    private final Observer observer;
    private final long longestPauseMillis;
    private final List<String> servers;
    private final Reply.Lost lost;

    // All below are guarded by this.
    private final Queue<Queued> queued = new ArrayDeque<>();
    private @Nullable Session session;
    private boolean connecting;
    private boolean closed;
    private int failures;

    ZooKeeperStore(ZooKeeperOptions options, Observer observer, Duration longestPause) {
        this.options = options;
        this.observer = observer;
        longestPauseMillis = longestPause.toMillis();
        servers = new ArrayList<>(options.servers());
        Collections.shuffle(servers);
        lost = new Reply.Lost("cannot reach ZooKeeper at " + options);
    }

    @Override
    public synchronized void submit(GroupRef group, Request request, Consumer<Reply> onReply) {
        if (closed) {
            onReply.accept(new Reply.Failed(
                    new LeaseholdException(LeaseholdException.Kind.UNAVAILABLE, "the connection is closed")));
        } else if (session != null) {
            session.send(group, request, onReply);
        } else {
            queued.add(new Queued(group, request, onReply));
            connect();
        }
    }

    @Override
    public synchronized void reconnect() {
        if (session != null) {
            broken(session);
        }
        loseQueued();
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (session != null) {
            session.end(session.hasAnswered());
            session = null;
        }
        loseQueued();
    }

    private void connect() {
        if (connecting) {
            return;
        }
        connecting = true;
        String server = servers.get(0);
        if (failures == 0) {
            open(server, true);
        } else {
            Background.runAfter(pauseMillis(), () -> open(server, accepts(server)));
        }
    }

    /** No pause until every server has been tried. */
    private long pauseMillis() {
        int rounds = failures - servers.size();
        long pause = rounds < 0 ? 0 : Math.min(longestPauseMillis, FIRST_PAUSE_MILLIS << Math.min(rounds, 16));
        return ThreadLocalRandom.current().nextLong(pause / 2, pause + 1);
    }

    /** Asked before making a handle, because a handle logs a stack trace for each refused connection. */
    private boolean accepts(String server) {
        HostAndPort address = HostAndPort.fromString(server);
        try (Socket probe = new Socket()) {
            probe.connect(new InetSocketAddress(address.getHost(), address.getPort()), (int)
                    Math.max(SHORTEST_PROBE_MILLIS, longestPauseMillis));
            return true;
        } catch (IOException e) {
            LOG.debug("No connection to {}: {}", server, e.toString());
            return false;
        }
    }

    private synchronized void open(String server, boolean reachable) {
        connecting = false;
        try {
            session = reachable && !closed ? new Session(options, server, observer, lost, this::broken) : null;
        } catch (Exception e) {
            LOG.warn("Could not open a connection to {}: {}", server, e.toString());
        }
        if (session == null) {
            failed();
            loseQueued();
            return;
        }
        for (Queued next = queued.poll(); next != null; next = queued.poll()) {
            session.send(next.group(), next.request(), next.onReply());
        }
    }

    private synchronized void broken(Session which) {
        if (!which.equals(session)) {
            return;
        }
        session = null;
        if (which.hasAnswered()) {
            LOG.info("Lost the connection to ZooKeeper at {}", servers.get(0));
            failures = 0;
        }
        failed();
        which.end(false);
        observer.disconnected();
    }

    private void failed() {
        failures++;
        Collections.rotate(servers, -1);
    }

    private void loseQueued() {
        List<Queued> waiting = List.copyOf(queued);
        queued.clear();
        waiting.forEach(request -> request.onReply().accept(lost));
    }
}
