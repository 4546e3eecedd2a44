package dev.leasehold.it.faults;

import static dev.leasehold.it.faults.Waits.eventually;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.leasehold.agent.Agent;
import dev.leasehold.core.store.Store;
import dev.leasehold.it.support.ZooKeeperEnsemble;
import dev.leasehold.zookeeper.ZooKeeperOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;

/** A new group on the shared ensemble, with agents in this JVM. Closing it has the checker judge their journals. */
final class Fleet implements AutoCloseable {
    static final Duration DEFAULT_LEASE = Duration.ofSeconds(10);

    record Member(Agent agent, Links links, Witness witness) {
        List<Integer> partitions() {
            return agent.status().partitions();
        }
    }

    final ZooKeeperEnsemble ensemble = ServerFaults.Shared.ENSEMBLE;
    final AgentProcess.Group group;
    final Journals journals;
    private final List<Member> members = new ArrayList<>();

    Fleet(Path folder, int partitions, Duration lease) throws IOException {
        journals = new Journals(Files.createTempDirectory(folder, "journals"));
        group = new AgentProcess.Group("group-" + UUID.randomUUID(), partitions, lease, journals);
    }

    Member add(String id) {
        return add(id, links -> ZooKeeperOptions.at(links.connectString()));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // An agent that cannot start never gets its share.
    Member add(String id, Function<Links, Store.Connector> connector) {
        Links links = Links.to(ensemble);
        Witness witness = new Witness(journals.create(id));
        Agent agent = Agent.builder()
                .connect(connector.apply(links))
                .group(group.name())
                .initialPartitions(group.partitions())
                .id(id)
                .leaseDuration(group.lease())
                .listener(witness)
                .build();
        agent.startAsync();
        Member member = new Member(agent, links, witness);
        members.add(member);
        return member;
    }

    /** Waits until these hold equal shares of everything and work on it, and returns the partitions of each. */
    Map<String, List<Integer>> awaitSharedBy(List<Member> owners) {
        int share = group.partitions() / owners.size();
        eventually("equal shares")
                .untilAsserted(() -> assertThat(owners)
                        .allSatisfy(owner -> assertThat(owner.partitions())
                                .as("%s", owner.agent().status())
                                .hasSize(share)));
        awaitWorkSince(System.nanoTime());
        return owners.stream().collect(toMap(owner -> owner.agent().id(), Member::partitions));
    }

    /** The time may lie ahead. */
    void awaitWorkSince(long nanos) {
        eventually("every partition to store a checkpoint")
                .untilAsserted(
                        () -> assertThat(journals.partitionsWorkedSince(nanos)).hasSize(group.partitions()));
    }

    /** Fails if any lease is replaced during the fault, or within a lease duration of its start. */
    void assertNothingMoves(Runnable fault) {
        List<Checker.Tenancy> before = journals.tenancies();
        long outlived = System.nanoTime() + group.lease().toNanos();
        fault.run();
        awaitWorkSince(Math.max(outlived, System.nanoTime()));
        assertThat(journals.tenancies()).isEqualTo(before);
    }

    @Override
    public void close() throws IOException {
        members.forEach(member -> member.links().reset());
        members.parallelStream().forEach(member -> member.agent().close(Duration.ZERO));
        for (Member member : members) {
            member.links().close();
            member.witness().close();
        }
        assertThat(journals.violations()).isEmpty();
    }
}
