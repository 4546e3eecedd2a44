package dev.leasehold.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.leasehold.agent.Agent;
import dev.leasehold.agent.Cluster;
import dev.leasehold.agent.Lease;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Agents that only hold their leases, and short ways to say what a test expects of them. */
final class Crew {
    final GroupAdmin orders;
    final List<Lease> acquired = new CopyOnWriteArrayList<>();
    private final Cluster cluster;

    Crew(Cluster cluster) {
        this.cluster = cluster;
        orders = cluster.admin.group("orders");
    }

    Agent start(String id) {
        return start(id, builder -> builder);
    }

    Agent start(String id, UnaryOperator<Agent.Builder> customise) {
        return cluster.start(customise.apply(cluster.agent(id).listener(acquired::add)));
    }

    /** Applies the operation, and checks that the agents end up doing just what its preview said. */
    Outcome apply(Operation operation) throws InterruptedException {
        assertThat(orders.awaitHandoffs(Cluster.PATIENCE)).isZero();
        GroupDescription before = cluster.describe();
        Outcome preview = orders.preview(operation);
        assertThat(cluster.describe().epoch()).isEqualTo(before.epoch());

        Outcome outcome = orders.apply(operation, "tester");
        assertThat(orders.awaitHandoffs(Cluster.PATIENCE)).isZero();

        assertThat(outcome.moves()).isEqualTo(preview.moves());
        Map<String, String> expected = owners(before);
        for (PartitionMove move : preview.moves()) {
            expected.compute(Objects.toString(move.name(), "" + move.partition()), (label, owner) -> move.to());
        }
        assertThat(owners(cluster.describe())).isEqualTo(expected);
        return outcome;
    }

    /** By the partitions' labels; those without an owner are left out. */
    static Map<String, String> owners(GroupDescription group) {
        return group.partitions().stream()
                .filter(partition -> partition.owner() != null)
                .collect(Collectors.toMap(
                        PartitionDescription::label, PartitionDescription::owner, (a, b) -> a, HashMap::new));
    }

    AgentDescription agent(String id) {
        return cluster.describe().agents().stream()
                .filter(agent -> agent.id().equals(id))
                .findFirst()
                .orElseThrow();
    }

    PartitionDescription partition(String label) {
        return cluster.describe().partitions().stream()
                .filter(partition -> partition.label().equals(label))
                .findFirst()
                .orElseThrow();
    }

    /** The valid lease on the partition, once there is one. */
    Lease lease(String name) {
        return await().until(
                        () -> acquired.stream()
                                .filter(lease -> lease.name().equals(name) && lease.keepWorking())
                                .findAny(),
                        Optional::isPresent)
                .orElseThrow();
    }

    void assertRefused(Operation operation, String message) {
        long epoch = cluster.describe().epoch();
        assertThatThrownBy(() -> orders.preview(operation)).hasMessageContaining(message);
        assertThatThrownBy(() -> orders.apply(operation, "tester")).hasMessageContaining(message);
        assertThat(cluster.describe().epoch()).isEqualTo(epoch);
    }
}
