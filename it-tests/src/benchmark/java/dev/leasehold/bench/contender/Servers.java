package dev.leasehold.bench.contender;

import static java.util.stream.Collectors.joining;

import dev.leasehold.bench.suite.Options;
import dev.leasehold.it.support.Relay;
import dev.leasehold.it.support.ZooKeeperEnsemble;
import dev.leasehold.it.support.ZooKeeperServer;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/** ZooKeeper as both Leasehold and Helix get it, with a delay on every link if one is asked for. */
final class Servers implements AutoCloseable {
    /** A ZooKeeper client that has been built but not started. */
    record Client(Action start, Action close) {}

    interface Action {
        void run() throws Exception;
    }

    private final ZooKeeperEnsemble ensemble;
    private final Duration delay;
    private final List<Relay> delayedLinks;
    private long ownRequests;

    Servers(int size, Duration delay) {
        this.delay = delay;
        ensemble = ZooKeeperEnsemble.start(size, Options.JVM, delay);
        delayedLinks = delay.isZero() ? List.of() : newRelays();
    }

    String connectString() {
        return delayedLinks.isEmpty() ? ensemble.connectString() : through(delayedLinks);
    }

    /** Builds a member from a connect string. One that will crash gets relays of its own, and crashes by their cut. */
    Cluster.Member member(boolean willCrash, Function<String, Client> connectingTo) {
        List<Relay> line = willCrash ? newRelays() : List.of();
        Client client = connectingTo.apply(willCrash ? through(line) : connectString());
        return new Cluster.Member() {
            @Override
            public void start() throws Exception {
                client.start().run();
            }

            @Override
            public void crash() {
                line.forEach(Relay::cut);
            }

            @Override
            public void close() throws Exception {
                line.forEach(Relay::restore);
                client.close().run();
                line.forEach(Relay::close);
            }
        };
    }

    /** By the servers' own counters, less the requests that read them. */
    long requests() {
        ownRequests += ensemble.servers().size();
        return ensemble.servers().stream()
                        .mapToLong(ZooKeeperServer::requestsReceived)
                        .sum()
                - ownRequests;
    }

    @Override
    public void close() {
        delayedLinks.forEach(Relay::close);
        ensemble.close();
    }

    private List<Relay> newRelays() {
        List<Relay> relays = ensemble.servers().stream()
                .map(server -> new Relay(server.address()))
                .toList();
        relays.forEach(relay -> relay.delay(delay));
        return relays;
    }

    private static String through(List<Relay> relays) {
        return relays.stream().map(Relay::address).collect(joining(","));
    }
}
