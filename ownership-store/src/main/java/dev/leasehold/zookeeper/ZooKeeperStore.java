package dev.leasehold.zookeeper;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.net.HostAndPort;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.core.store.GroupRef;
import dev.leasehold.core.store.Reply;
import dev.leasehold.core.store.Request;
import dev.leasehold.core.store.Store;
import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.apache.zookeeper.client.StaticHostProvider;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The store on a ZooKeeper ensemble. It works through one {@link Session} at a time, and takes the servers in turn. */
final class ZooKeeperStore implements Store {
    private static final Logger LOG = LoggerFactory.getLogger(ZooKeeperStore.class);
    private static final long FIRST_PAUSE_MILLIS = 20;
    private static final long SHORTEST_CONNECT_MILLIS = 250;

    private record Queued(GroupRef group, Request request, Consumer<Reply> onReply) {}

    private final ZooKeeperOptions options;
    private final Observer observer;
    private final long longestPauseMillis;
    private final List<String> servers;
    private final Addresses addresses;
    private final Reply.Lost lost;
    private final @Nullable Tls tls;

    // All below are guarded by this.
    private final Queue<Queued> queued = new ArrayDeque<>();
    private final Map<String, Obstacle> obstacles = new HashMap<>();
    /** How many of each name's addresses in a row have refused for good. */
    private final Map<String, Integer> refusals = new HashMap<>();

    private @Nullable Session session;
    private @Nullable Probe probe;
    private boolean closed;
    private int failures;

    ZooKeeperStore(
            ZooKeeperOptions options, Observer observer, Duration longestPause, StaticHostProvider.Resolver dns) {
        addresses = new Addresses(dns);
        this.options = options;
        this.observer = observer;
        longestPauseMillis = longestPause.toMillis();
        servers = new ArrayList<>(options.servers());
        Collections.shuffle(servers);
        lost = new Reply.Lost("cannot reach ZooKeeper at " + options);
        tls = options.security().usesTls() ? new Tls(options.security()) : null;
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
            broken(session, null);
        } else if (probe != null) {
            endProbe();
            loseQueued(failed(null));
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (session != null) {
            session.end(lost, session.hasAnswered());
            session = null;
        }
        endProbe();
        loseQueued(lost);
    }

    private void connect() {
        if (probe != null) {
            return;
        }
        if (failures == 0 && !options.security().usesTls()) {
            open(null);
            return;
        }
        Probe attempt = new Probe(servers.get(0), addresses, tls);
        probe = attempt;
        int connectMillis = (int) Math.max(SHORTEST_CONNECT_MILLIS << Math.min(rounds(), 2), longestPauseMillis);
        Background.runAfter(pauseMillis(), () -> attempt.run(connectMillis, outcome -> probed(attempt, outcome)));
    }

    /** How many times every server has been tried in vain. */
    private int rounds() {
        return failures / servers.size();
    }

    /** No pause until every server has been tried. */
    private long pauseMillis() {
        int extra = failures - servers.size();
        long pause = extra < 0 ? 0 : Math.min(longestPauseMillis, FIRST_PAUSE_MILLIS << Math.min(extra, 16));
        return ThreadLocalRandom.current().nextLong(pause / 2, pause + 1);
    }

    private synchronized void probed(Probe which, Probe.Outcome outcome) {
        if (!which.equals(probe)) {
            return;
        }
        probe = null;
        if (outcome.serving() != null) {
            open(outcome.serving());
        } else {
            loseQueued(failed(outcome.obstacle()));
        }
    }

    private void open(@Nullable InetAddress probed) {
        try {
            StaticHostProvider.Resolver resolver =
                    host -> new InetAddress[] {probed != null ? probed : addresses.next(host)};
            session = new Session(options, servers.get(0), resolver, observer, lost, this::broken);
        } catch (Exception e) {
            loseQueued(failed(new Obstacle(e.toString(), false)));
            return;
        }
        takeQueued().forEach(request -> submit(request.group(), request.request(), request.onReply()));
    }

    private synchronized void broken(Session which, @Nullable Obstacle obstacle) {
        if (!which.equals(session)) {
            return;
        }
        session = null;
        if (which.hasAnswered()) {
            String server = servers.get(0);
            // Not here, where a blocked appender would hold up the renewal.
            Background.run(() -> LOG.info("Lost the connection to ZooKeeper at {}", server));
            failures = 0;
            obstacles.clear();
            refusals.clear();
        }
        which.end(failed(obstacle), false);
        observer.disconnected();
    }

    /**
     * Moves on to the next server, and returns the reply for whoever was waiting. That names what all the servers have
     * said, so that it stays the same throughout an outage, and is final only if every one of them refuses for good.
     */
    private Reply failed(@Nullable Obstacle obstacle) {
        obstacles.compute(servers.get(0), (server, earlier) -> obstacle);
        refusals.compute(
                servers.get(0),
                (server, earlier) ->
                        obstacle != null && obstacle.lasting() ? requireNonNullElse(earlier, 0) + 1 : null);
        failures++;
        Collections.rotate(servers, -1);
        if (obstacles.isEmpty()) {
            return lost;
        }
        String why = obstacles.values().stream()
                .map(Obstacle::text)
                .distinct()
                .sorted()
                .collect(joining("; "));
        return servers.stream()
                        .allMatch(server -> refusals.getOrDefault(server, 0)
                                >= addresses.countOf(
                                        HostAndPort.fromString(server).getHost()))
                ? new Reply.Failed(new LeaseholdException(
                        LeaseholdException.Kind.DENIED, "cannot use ZooKeeper at " + options + ": " + why))
                : new Reply.Lost(lost.cause() + ": " + why);
    }

    private void endProbe() {
        if (probe != null) {
            probe.abandon();
            probe = null;
        }
    }

    private void loseQueued(Reply outcome) {
        takeQueued().forEach(request -> request.onReply().accept(outcome));
    }

    private List<Queued> takeQueued() {
        List<Queued> waiting = List.copyOf(queued);
        queued.clear();
        return waiting;
    }
}
