package dev.leasehold.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.leasehold.admin.AgentDescription;
import dev.leasehold.admin.GroupDescription;
import dev.leasehold.admin.GroupState;
import dev.leasehold.core.strategy.LoadBalancingStrategy;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class BalancingTest {
    @RegisterExtension
    final Cluster cluster = new Cluster();

    /** L1. */
    @Test
    void aJoinMovesHalfOfFourPartitionsAndThenNothingMoves() {
        Recorder a = new Recorder();
        Recorder b = new Recorder();
        cluster.start(cluster.agent("a").initialPartitions(4).listener(a));
        cluster.awaitShares(4);

        cluster.start(cluster.agent("b")
                .strategy(LoadBalancingStrategy.balanced(Duration.ofMillis(5)))
                .listener(b));
        GroupDescription settled = cluster.awaitShares(2, 2);

        await().during(Duration.ofMillis(500))
                .until(() -> cluster.describe().partitions().equals(settled.partitions()));
        assertThat(a.released).hasSize(2);
        assertThat(b.acquired).hasSize(2).allMatch(lease -> lease.fencingToken() == 2);
        assertThat(a.acquired).hasSize(4).filteredOn(Lease::isValid).hasSize(2);
        assertThat(cluster.history()).containsExactly("a joined", "b joined");
        assertThat(settled.partitions().get(3).reason()).isEqualTo("moved from a because the shares were evened out");
    }

    @Test
    void aCloseMovesOnlyItsOwnPartitions() {
        Recorder staying = new Recorder();
        cluster.start(cluster.agent("a").initialPartitions(9).listener(staying));
        cluster.start(cluster.agent("b").listener(staying));
        Agent leaving = cluster.start(cluster.agent("c").listener(lease -> {}));
        cluster.awaitShares(3, 3, 3);
        staying.released.clear();

        leaving.close();

        cluster.awaitShares(5, 4);
        assertThat(staying.released).isEmpty();
        assertThat(leaving.status().state()).isEqualTo(AgentStatus.State.CLOSED);
        assertThat(cluster.history()).last().isEqualTo("c left");
    }

    @Test
    void greedyBalancedAndCustomAgentsConverge() {
        LoadBalancingStrategy twoAtATime = view -> new LoadBalancingStrategy.Decision(
                view.candidates().stream().limit(2).toList(), Duration.ofMillis(5));
        cluster.start(cluster.agent("custom")
                .initialPartitions(37)
                .strategy(twoAtATime)
                .listener(lease -> {}));
        cluster.start(cluster.agent("greedy").listener(lease -> {}));
        cluster.start(cluster.agent("balanced")
                .strategy(LoadBalancingStrategy.balanced(Duration.ofMillis(10)))
                .listener(lease -> {}));

        cluster.awaitShares(13, 12, 12);
    }

    @Test
    void anOwnerKeepsWorkingWhatABalancedAgentHasNotAskedFor() {
        Agent a = cluster.start(cluster.agent("a").initialPartitions(8).listener(lease -> {}));
        cluster.awaitShares(8);

        Agent b = cluster.start(cluster.agent("b")
                .strategy(LoadBalancingStrategy.balanced(Duration.ofHours(1)))
                .listener(lease -> {}));

        await().during(Duration.ofMillis(300))
                .until(() -> a.status().partitions().size() == 7
                        && b.status().partitions().size() == 1);
        assertThat(cluster.describe().state()).isEqualTo(GroupState.REBALANCING);
    }

    @Test
    void aStrategyThatThrowsOrPicksWronglyIsReportedAndAskedAgain() {
        AtomicInteger cycles = new AtomicInteger();
        Agent agent = cluster.start(cluster.agent("a")
                .initialPartitions(2)
                .listener(lease -> {})
                .strategy(view -> {
                    if (cycles.incrementAndGet() == 1) {
                        throw new AssertionError("first cycle");
                    }
                    return new LoadBalancingStrategy.Decision(List.of(0, 1, 99), Duration.ZERO);
                }));

        cluster.awaitShares(2);
        assertThat(agent.status().lastError()).contains("the strategy picked partition 99, which was not a candidate");
    }

    /** L8. */
    @Test
    void aSecondAgentWithTheSameIdStandsByAndThenTakesOver() {
        Agent first = cluster.start(cluster.agent("twin").initialPartitions(4).listener(lease -> {}));
        cluster.start(cluster.agent("other").listener(lease -> {}));
        Agent second = cluster.start(cluster.agent("twin").listener(lease -> {}));

        GroupDescription group = cluster.awaitShares(2, 2, 0);
        List<Integer> share = first.status().partitions();
        assertThat(second.status().state()).isEqualTo(AgentStatus.State.STANDBY);
        assertThat(second.status().reason()).contains("same id");
        assertThat(group.agents().get(2).state()).isEqualTo(AgentDescription.State.STANDBY);

        first.close();

        cluster.awaitShares(2, 2);
        assertThat(second.status().partitions()).isEqualTo(share);
    }

    /** L18. */
    @Test
    void initialPartitionsDoNotResizeAnExistingGroup() {
        cluster.admin.createGroup("orders", 48);
        PrintStream original = System.err;
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        System.setErr(new PrintStream(log, true, StandardCharsets.UTF_8));
        try {
            cluster.start(cluster.agent("a").initialPartitions(16).listener(lease -> {}));

            cluster.awaitShares(48);
            await().untilAsserted(() ->
                    assertThat(log.toString(StandardCharsets.UTF_8)).contains("48 partitions", "16 initial"));
        } finally {
            System.setErr(original);
        }
    }

    @Test
    void aReleasedPartitionGoesToAnotherAgentWithItsCheckpoint() {
        Recorder a = new Recorder();
        Recorder b = new Recorder();
        cluster.start(cluster.agent("a").initialPartitions(1).listener(a));
        Lease lease = a.first();
        cluster.start(cluster.agent("b").listener(b));
        CompletableFuture<Void> stored = lease.checkpoint("41");

        lease.release();

        assertThat(b.first().lastCheckpoint()).contains("41");
        assertThat(stored).succeedsWithin(Cluster.PATIENCE);
        assertThat(a.released).containsExactly(lease);
        assertThat(cluster.history()).last().isEqualTo("a gave up partition 0");
    }

    @Test
    void aLoneAgentGetsAReleasedPartitionBackUnderANewLease() {
        Recorder a = new Recorder();
        cluster.start(cluster.agent("a").initialPartitions(1).listener(a));

        a.first().release();

        await().until(() -> a.acquired.size() == 2);
        assertThat(a.acquired).extracting(Lease::fencingToken).containsExactly(1L, 2L);
        assertThat(a.acquired).extracting(Lease::isValid).containsExactly(false, true);
    }
}
