package dev.leasehold.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.leasehold.core.model.WorkStatus;
import dev.leasehold.core.protocol.Grant;
import dev.leasehold.core.protocol.Input;
import dev.leasehold.core.store.Reply;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class CheckpointTest {
    @RegisterExtension
    final Cluster cluster = new Cluster();

    /** L9. */
    @Test
    void aFloodOfCheckpointsCostsNoLease() {
        Recorder recorder = new Recorder();
        cluster.start(cluster.agent("a")
                .initialPartitions(1_000)
                .leaseDuration(Duration.ofSeconds(3))
                .listener(recorder));
        await().until(() -> recorder.acquired.size() == 1_000);
        String padding = "x".repeat(4_000);

        for (int round = 1; round <= 10; round++) {
            String position = round + padding;
            CompletableFuture<?>[] stored = recorder.acquired.stream()
                    .map(lease -> lease.checkpoint(position))
                    .toArray(CompletableFuture[]::new);
            assertThat(CompletableFuture.allOf(stored)).succeedsWithin(Cluster.PATIENCE);
        }

        assertThat(recorder.lost).isEmpty();
        assertThat(cluster.describe().partitions())
                .allMatch(partition ->
                        partition.fencingToken() == 1 && partition.checkpoint().equals(10 + padding));
    }

    /** L9. */
    @Test
    void ofManyPositionsForOnePartitionTheLastIsStored() {
        Recorder recorder = new Recorder();
        cluster.start(cluster.agent("a").initialPartitions(1).listener(recorder));
        Lease lease = recorder.first();

        CompletableFuture<?>[] stored = IntStream.rangeClosed(1, 10_000)
                .mapToObj(position -> lease.checkpoint("né " + position))
                .toArray(CompletableFuture[]::new);

        assertThat(CompletableFuture.allOf(stored)).succeedsWithin(Cluster.PATIENCE);
        assertThat(lease.lastCheckpoint()).contains("né 10000");
        assertThat(cluster.describe().partitions().get(0).checkpoint()).isEqualTo("né 10000");
    }

    @Test
    void ofManyReportsOnlyTheLastWaitsForTheLoop() {
        Recorder recorder = new Recorder();
        cluster.start(cluster.agent("a").initialPartitions(1).listener(recorder));
        Grant grant = ((AgentLease) recorder.first()).grant();
        Inbox unread = new Inbox();
        Lease lease = new AgentLease(grant, unread, Runnable::run);

        IntStream.rangeClosed(1, 1_000).forEach(lag -> lease.report(new WorkStatus(lag, 0, false, null)));

        assertThat(unread.take(0)).containsExactly(new Input.Report(grant, new WorkStatus(1_000, 0, false, null)));
    }

    /** L10: the write leaves while the lease is valid, and reaches ZooKeeper after the successor's. */
    @Test
    void formerOwnerCannotRewindCheckpoint() {
        FrozenLink link = new FrozenLink(cluster.options);
        Recorder a = new Recorder();
        Recorder b = new Recorder();
        cluster.start(cluster.agent("a")
                .connect(link)
                .initialPartitions(1)
                .leaseDuration(Duration.ofSeconds(2))
                .listener(a));
        Lease former = a.first();
        former.checkpoint("100").join();
        cluster.start(cluster.agent("b").listener(b));

        link.freeze();
        CompletableFuture<Void> late = former.checkpoint("110");
        assertThat(b.first().lastCheckpoint()).contains("100");
        assertThat(former.isValid()).isFalse();
        b.first().checkpoint("200").join();
        List<Reply> repliesToLateWrites = link.thaw();

        assertThat(repliesToLateWrites).isNotEmpty().allMatch(Reply.Rejected.class::isInstance);
        assertThat(late)
                .failsWithin(Cluster.PATIENCE)
                .withThrowableThat()
                .withCauseInstanceOf(LeaseLostException.class);
        assertThat(late.handle((none, failure) -> failure).join()).isInstanceOf(LeaseLostException.class);
        assertThat(cluster.awaitShares(1, 0).partitions().get(0).checkpoint()).isEqualTo("200");
        assertThat(a.lost).containsExactly(former);
    }

    @Test
    void anOversizedCheckpointIsRefusedAndChangesNothing() {
        Recorder recorder = new Recorder();
        cluster.start(cluster.agent("a").initialPartitions(1).listener(recorder));
        Lease lease = recorder.first();
        String largest = "é".repeat(2_048);
        lease.checkpoint(largest).join();

        assertThatThrownBy(() -> lease.checkpoint(largest + "x").join())
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessage("a checkpoint holds at most 4 KiB; this one has 4097 bytes");
        assertThat(cluster.describe().partitions().get(0).checkpoint()).isEqualTo(largest);
    }

    @Test
    void codeAttachedToACheckpointCannotDelayTheAgent() {
        Recorder recorder = new Recorder();
        cluster.start(cluster.agent("a").initialPartitions(1).listener(recorder));
        Lease lease = recorder.first();

        CompletableFuture<Void> nested =
                lease.checkpoint("1").thenRun(() -> lease.checkpoint("2").join());

        assertThat(nested).succeedsWithin(Cluster.PATIENCE);
        assertThat(lease.lastCheckpoint()).contains("2");
    }
}
