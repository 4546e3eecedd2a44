package dev.leasehold.it.faults;

import static dev.leasehold.it.faults.Waits.eventually;
import static dev.leasehold.it.faults.Waits.letFaultLast;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import dev.leasehold.it.faults.Fleet.Member;
import dev.leasehold.it.support.CapturedLog;
import dev.leasehold.it.support.ZooKeeperServer;
import dev.leasehold.zookeeper.ZooKeeperOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Servers of the ensemble go down and come back. */
class OutageTest {
    private final ServerFaults servers = new ServerFaults(ServerFaults.Shared.ENSEMBLE);

    @TempDir
    Path folder;

    @Test
    void rollingRestartLosesNoLeaseAtDefaultSettings() throws IOException {
        try (Fleet fleet = new Fleet(folder, 12, Fleet.DEFAULT_LEASE)) {
            fleet.awaitSharedBy(connectDirectly(fleet, "a", "b", "c"));
            // The leader first, so that there is an election, and a second one unless it wins again.
            List<ZooKeeperServer> order = new ArrayList<>(servers.followers());
            order.add(0, fleet.ensemble.leader());

            fleet.assertNothingMoves(() -> order.forEach(server -> servers.kill(List.of(server), Duration.ZERO)));
        }
    }

    @Test
    void eachAgentRegainsItsPartitionsAfterAFullOutageLongerThanTheLease() throws IOException {
        try (Fleet fleet = new Fleet(folder, 12, Fleet.DEFAULT_LEASE)) {
            List<Member> agents = connectDirectly(fleet, "a", "b", "c");
            Map<String, List<Integer>> before = fleet.awaitSharedBy(agents);
            int leasesBefore = fleet.journals.tenancies().size();

            servers.whileDown(fleet.ensemble.servers(), () -> {
                letFaultLast(Fleet.DEFAULT_LEASE);
                assertThat(agents)
                        .allSatisfy(agent -> assertThat(agent.partitions()).isEmpty());
            });

            assertThat(fleet.awaitSharedBy(agents)).isEqualTo(before);
            assertThat(fleet.journals.tenancies()).as("no detours").hasSize(leasesBefore + 12);
        }
    }

    /** L14. */
    @Test
    void agentResumesAfterRepeatedOutagesWithAFewClearLogLines() throws IOException {
        try (Fleet fleet = new Fleet(folder, 2, Duration.ofSeconds(2));
                CapturedLog log = new CapturedLog(Level.INFO)) {
            List<Member> agent = new ArrayList<>();
            // With one server left, the agent meets both refused connections and a server that hangs up.
            servers.whileDown(servers.followers(), () -> {
                agent.addAll(connectDirectly(fleet, "a"));
                eventually("the agent to say why it waits")
                        .until(() -> agent.get(0).agent().status().reason().contains("no quorum"));
            });
            fleet.awaitSharedBy(agent);

            servers.whileDown(servers.followers(), () -> {
                eventually("the leases to end")
                        .until(() -> agent.get(0).partitions().isEmpty());
                int soFar = log.entries().size();
                letFaultLast(Duration.ofSeconds(2));
                assertThat(log.entries().stream().skip(soFar))
                        .as("logged while the outage lasts")
                        .hasSizeLessThanOrEqualTo(5);
            });
            fleet.awaitSharedBy(agent);
            servers.expireSessions();
            fleet.awaitSharedBy(agent);

            List<String> warnings = log.entries().stream()
                    .filter(entry -> !entry.startsWith("INFO"))
                    .toList();
            System.out.println(log.entries().size() + " log entries for three outages, with these warnings:");
            warnings.forEach(
                    entry -> System.out.println(entry.lines().findFirst().orElseThrow()));
            assertThat(warnings)
                    .hasSizeLessThanOrEqualTo(20)
                    .anyMatch(entry -> entry.contains("cannot reach ZooKeeper at"));
        }
    }

    /** Without relays, which would accept connections for a server that is down. */
    private static List<Member> connectDirectly(Fleet fleet, String... ids) {
        return Stream.of(ids)
                .map(id -> fleet.add(id, unused -> ZooKeeperOptions.at(fleet.ensemble.connectString())))
                .toList();
    }
}
