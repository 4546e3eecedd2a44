package dev.leasehold.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.leasehold.admin.GroupState;
import dev.leasehold.admin.PartitionDescription;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class HandoffTest {
    @RegisterExtension
    final Cluster cluster = new Cluster();

    private final CountDownLatch mayEnd = new CountDownLatch(1);

    @AfterEach
    void letWorkEnd() {
        mayEnd.countDown();
    }

    /** L4. */
    @Test
    void theNextOwnerStartsOnlyAfterSlowWorkHasStoredItsPosition() {
        Recorder a = new Recorder() {
            @Override
            public void onReleasing(Lease lease) {
                super.onReleasing(lease);
                Uninterruptibles.awaitUninterruptibly(mayEnd);
                CompletableFuture<Void> unused = lease.checkpoint("57");
            }
        };
        Recorder b = new Recorder();
        cluster.start(cluster.agent("a")
                .initialPartitions(2)
                .leaseDuration(Duration.ofSeconds(3))
                .listener(a));
        cluster.awaitShares(2);

        cluster.start(cluster.agent("b").listener(b));
        await().until(() -> !a.released.isEmpty());
        Lease ending = a.released.get(0);
        await().during(Duration.ofSeconds(5))
                .until(() -> b.acquired.isEmpty() && ending.isValid() && !ending.keepWorking());
        mayEnd.countDown();

        assertThat(b.first().lastCheckpoint()).contains("57");
        assertThat(ending.isValid()).isFalse();
    }

    /** L13. */
    @Test
    void workThatIgnoresItsEndIsFencedAndTheHistorySaysSo() {
        Map<Integer, Lease> leases = new ConcurrentHashMap<>();
        cluster.start(cluster.agent("a")
                .initialPartitions(2)
                .handoffTimeout(Duration.ofMillis(300))
                .worker(lease -> {
                    leases.put(lease.partition(), lease);
                    Uninterruptibles.awaitUninterruptibly(mayEnd);
                }));
        await().until(() -> leases.size() == 2);
        Recorder b = new Recorder();

        cluster.start(cluster.agent("b").listener(b));

        Lease fenced = leases.get(b.first().partition());
        assertThat(fenced.isValid()).isFalse();
        assertThat(fenced.checkpoint("late"))
                .failsWithin(Cluster.PATIENCE)
                .withThrowableThat()
                .withCauseInstanceOf(LeaseLostException.class);
        await().untilAsserted(() ->
                assertThat(cluster.history()).contains("a lost partition 1: its work outlasted the handoff timeout"));
        assertThat(cluster.awaitShares(1, 1).partitions().get(1).reason()).contains("outlasted the handoff timeout");
    }

    @Test
    void aWorkerThatReturnsByItselfIsNotInterruptedAndABlockedOneIs() {
        Agent a = cluster.start(cluster.agent("a").initialPartitions(2).worker(lease -> {
            lease.checkpoint("started").get();
            try {
                if (lease.partition() == 0) {
                    assertThat(lease.pause(Duration.ofDays(1))).isFalse();
                } else {
                    mayEnd.await();
                }
                lease.checkpoint(Thread.currentThread().isInterrupted() ? "flagged" : "returned")
                        .join();
            } catch (InterruptedException e) {
                lease.checkpoint("interrupted").join();
            }
        }));
        await().until(() -> checkpoints().equals(List.of("started", "started")));

        a.close();

        assertThat(checkpoints()).containsExactly("returned", "interrupted");
        assertThat(a.status().lastError()).isEmpty();
    }

    @Test
    void whileClosingEachPartitionMovesAsSoonAsItsOwnWorkHasEnded() {
        Agent a = cluster.start(cluster.agent("a").initialPartitions(8).listener(new Recorder() {
            @Override
            public void onReleasing(Lease lease) {
                if (lease.partition() == 0) {
                    Uninterruptibles.awaitUninterruptibly(mayEnd);
                }
            }
        }));
        Agent b = cluster.start(cluster.agent("b").listener(lease -> {}));
        cluster.awaitShares(4, 4);

        CompletableFuture<Void> closing = CompletableFuture.runAsync(a::close);

        await().until(() -> b.status().partitions().equals(List.of(1, 2, 3, 4, 5, 6, 7)));
        assertThat(a.status().state()).isEqualTo(AgentStatus.State.CLOSING);
        mayEnd.countDown();
        assertThat(closing).succeedsWithin(Cluster.PATIENCE);
        cluster.awaitShares(8);
    }

    @Test
    void closeWithATimeoutFencesWorkThatOutlastsIt() {
        Recorder stuck = new Recorder() {
            @Override
            public void onReleasing(Lease lease) {
                assertThatThrownBy(mayEnd::await).isInstanceOf(InterruptedException.class);
            }
        };
        Agent agent = cluster.start(cluster.agent("a").initialPartitions(1).listener(stuck));
        Lease lease = stuck.first();

        agent.close(Duration.ofMillis(200));

        assertThat(lease.isValid()).isFalse();
        await().until(() -> stuck.lost.contains(lease));
        assertThat(cluster.describe().state()).isEqualTo(GroupState.EMPTY);
    }

    @Test
    void aWorkerMayCloseItsOwnAgent() {
        CompletableFuture<Agent> self = new CompletableFuture<>();
        self.complete(cluster.start(cluster.agent("a").initialPartitions(1).worker(lease -> {
            self.get().close();
            lease.checkpoint("after close").get();
        })));

        assertThat(self.join().whenClosed()).succeedsWithin(Duration.ofSeconds(20));
        assertThat(checkpoints()).containsExactly("after close");
    }

    private List<String> checkpoints() {
        return cluster.describe().partitions().stream()
                .map(PartitionDescription::checkpoint)
                .toList();
    }
}
