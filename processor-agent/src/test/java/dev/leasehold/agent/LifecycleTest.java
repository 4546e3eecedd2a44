package dev.leasehold.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.leasehold.admin.GroupState;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.zookeeper.EmbeddedZooKeeper;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class LifecycleTest {
    @RegisterExtension
    final Cluster cluster = new Cluster();

    @Test
    void anAgentWithoutInitialPartitionsNeedsItsGroup() {
        cluster.admin.createGroup("billing", 1);
        Agent agent = cluster.agent("a").listener(lease -> {}).build();

        assertThatThrownBy(agent::start)
                .isInstanceOf(LeaseholdException.class)
                .hasMessage("group \"orders\" does not exist; groups here: billing");
        assertThat(agent.status().state()).isEqualTo(AgentStatus.State.FAILED);
        assertThat(cluster.admin.groupNames()).containsExactly("billing");
    }

    @Test
    void agentsThatStartTogetherCreateOneGroup() {
        IntStream.range(0, 4)
                .mapToObj(n -> CompletableFuture.runAsync(
                        () -> cluster.start(
                                cluster.agent("a" + n).initialPartitions(2_000).listener(lease -> {})),
                        task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);

        cluster.awaitShares(500, 500, 500, 500);
    }

    @Test
    void anAgentWaitsForZooKeeperAndSaysSo() {
        try (EmbeddedZooKeeper zooKeeper = EmbeddedZooKeeper.start();
                Agent agent = cluster.agent("a")
                        .connect(zooKeeper.address())
                        .initialPartitions(2)
                        .listener(lease -> {})
                        .build()) {
            zooKeeper.suspend();

            CompletableFuture<Void> joined = agent.startAsync();

            await().until(() -> agent.status().reason().equals("cannot reach ZooKeeper at " + zooKeeper.address()));
            assertThat(agent.status().isHealthy()).isFalse();
            zooKeeper.resume();
            assertThat(joined).succeedsWithin(Cluster.PATIENCE);
            await().until(() -> agent.status().partitions().size() == 2);
        }
    }

    @Test
    void anAgentThatNeverReachedZooKeeperCloses() {
        try (EmbeddedZooKeeper zooKeeper = EmbeddedZooKeeper.start()) {
            zooKeeper.suspend();
            Agent agent = cluster.agent("a")
                    .connect(zooKeeper.address())
                    .listener(lease -> {})
                    .build();
            CompletableFuture<Void> joined = agent.startAsync();

            agent.close();

            assertThat(agent.status().state()).isEqualTo(AgentStatus.State.CLOSED);
            assertThat(joined).succeedsWithin(Cluster.PATIENCE);
        }
    }

    @Test
    void aClosedAgentLeavesNoThreadAndCannotStartAgain() {
        Agent agent = cluster.start(cluster.agent("tidy").initialPartitions(3).worker(lease -> {
            lease.checkpoint("1").get();
            lease.pause(Duration.ofDays(1));
        }));
        cluster.awaitShares(3);

        agent.close();
        agent.close();

        await().until(() -> Thread.getAllStackTraces().keySet().stream()
                .noneMatch(thread -> thread.getName().startsWith("leasehold-tidy")));
        assertThatThrownBy(agent::start)
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("build a new one");
    }

    @Test
    void anAgentWhoseGroupWasDeletedStopsAndDoesNotRecreateIt() {
        FrozenLink link = new FrozenLink(cluster.options);
        Agent agent = cluster.start(cluster.agent("a")
                .connect(link)
                .initialPartitions(2)
                .leaseDuration(Duration.ofSeconds(1))
                .listener(lease -> {}));
        link.freeze();
        await().until(() -> cluster.describe().state() == GroupState.DEGRADED);
        assertThat(cluster.describe().partitions()).allMatch(partition -> partition.owner() == null);

        cluster.admin.deleteGroup("orders");
        link.thaw();

        assertThat(agent.whenClosed())
                .failsWithin(Cluster.PATIENCE)
                .withThrowableThat()
                .withMessageContaining("the group was deleted");
        assertThat(cluster.admin.groupNames()).isEmpty();
    }

    @Test
    void illegalSettingsAreRefusedByName() {
        Agent.Builder builder = Agent.builder();

        assertThatThrownBy(() -> builder.connect("zk1:port"))
                .hasMessageStartingWith("malformed ZooKeeper address \"zk1:port\"");
        assertThatThrownBy(() -> builder.group("../orders")).hasMessageStartingWith("illegal group name \"../orders\"");
        assertThatThrownBy(() -> builder.id("x".repeat(129)))
                .hasMessage("the agent id has 129 characters; the limit is 128");
        assertThatThrownBy(() -> builder.initialPartitions(0)).hasMessage("a group has 1 to 100,000 partitions, not 0");
        assertThatThrownBy(() -> builder.initialPartitions(100_001)).hasMessageEndingWith("not 100001");
        assertThatThrownBy(() -> builder.leaseDuration(Duration.ofMillis(499)))
                .hasMessage("a lease lasts from 500 ms to 1 hour, not 0.499s");
        assertThatThrownBy(builder::build).hasMessage("an agent needs connect(...)");
        assertThatThrownBy(cluster.agent("a")::build).hasMessage("an agent needs either worker(...) or listener(...)");
    }
}
