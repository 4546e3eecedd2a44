package dev.leasehold.it.support;

import static java.util.stream.Collectors.joining;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One or three stock ZooKeeper servers on 127.0.0.1, each in its own JVM. */
public final class ZooKeeperEnsemble implements AutoCloseable {
    private final List<ZooKeeperServer> servers = new ArrayList<>();
    /** By the server that follows through them. */
    private final ListMultimap<Integer, Relay> links = ArrayListMultimap.create();

    private ZooKeeperEnsemble(int size, List<String> jvmOptions, boolean relayed) {
        List<Integer> quorumPorts =
                Stream.generate(Programs::freePort).limit(size).toList();
        List<Integer> electionPorts =
                Stream.generate(Programs::freePort).limit(size).toList();
        for (int self = 0; self < size; self++) {
            List<String> settings = new ArrayList<>();
            for (int peer = 0; size > 1 && peer < size; peer++) {
                String address = "127.0.0.1:" + quorumPorts.get(peer);
                if (peer != self && relayed) {
                    Relay link = new Relay(address);
                    // A follower tries a new leader's port for 4 s, but gives up at once if a relay accepts and hangs
                    // up. That leader then waits for it for all of initLimit, which can leave no quorum for 20 s.
                    link.awaitServer(Duration.ofSeconds(4));
                    links.put(self, link);
                    address = link.address();
                }
                settings.add("server." + (peer + 1) + "=" + address + ":" + electionPorts.get(peer));
            }
            servers.add(new ZooKeeperServer(self + 1, settings, jvmOptions));
        }
    }

    /** Starts small servers, for tests, and waits until all of them serve. */
    public static ZooKeeperEnsemble start(int size) {
        return start(size, Programs.smallJvm(256), Duration.ZERO);
    }

    /** As {@link #start(int)}; {@code linkDelay} is added each way between the leader and its followers. */
    public static ZooKeeperEnsemble start(int size, List<String> jvmOptions, Duration linkDelay) {
        ZooKeeperEnsemble ensemble = new ZooKeeperEnsemble(size, jvmOptions, !linkDelay.isZero());
        ensemble.links.values().forEach(link -> link.delay(linkDelay));
        return ensemble.startAll();
    }

    /** Starts three small servers whose {@linkplain #linksToLeader links to the leader} can be cut. */
    public static ZooKeeperEnsemble startRelayed() {
        return new ZooKeeperEnsemble(3, Programs.smallJvm(256), true).startAll();
    }

    /** Starts the servers, which must all be stopped, and waits until they serve. */
    public ZooKeeperEnsemble startAll() {
        servers.parallelStream().forEach(ZooKeeperServer::start);
        awaitServing();
        return this;
    }

    /** The relays through which a server follows, whichever of the others leads. */
    public List<Relay> linksToLeader(ZooKeeperServer follower) {
        return List.copyOf(links.get(servers.indexOf(follower)));
    }

    public List<ZooKeeperServer> servers() {
        return List.copyOf(servers);
    }

    public String connectString() {
        return servers.stream().map(ZooKeeperServer::address).collect(joining(","));
    }

    /** Waits until a server leads, or stands alone, and returns it. */
    public ZooKeeperServer leader() {
        return await().atMost(Duration.ofMinutes(2))
                .until(
                        () -> servers.stream()
                                .filter(server ->
                                        !server.mode().orElse("follower").equals("follower"))
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
    }

    /** Waits until every server serves clients. */
    public void awaitServing() {
        await().atMost(Duration.ofMinutes(2))
                .until(() -> servers.stream().allMatch(server -> server.mode().isPresent()));
    }

    @Override
    public void close() {
        servers.forEach(ZooKeeperServer::close);
        links.values().forEach(Relay::close);
    }
}
