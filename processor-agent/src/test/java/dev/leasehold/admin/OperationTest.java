package dev.leasehold.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.leasehold.agent.Agent;
import dev.leasehold.agent.Cluster;
import dev.leasehold.agent.Lease;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.core.store.Reply;
import dev.leasehold.core.store.Request;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class OperationTest {
    @RegisterExtension
    final Cluster cluster = new Cluster();

    private final Crew crew = new Crew(cluster);
    private Agent b;

    @BeforeEach
    void startTwoAgents() {
        cluster.admin.createGroup("orders", 6);
        crew.start("a");
        b = crew.start("b");
        cluster.awaitShares(3, 3);
    }

    @Test
    void aDrainOutlastsARestartAndRepeatingItChangesNothing() throws InterruptedException {
        assertThat(crew.apply(Operation.drain("b")).moves()).hasSize(3);
        assertThat(crew.apply(Operation.drain("b")).changed()).isFalse();

        b.close();
        crew.start("b");
        cluster.awaitShares(6, 0);
        assertThat(crew.apply(Operation.undrain("b")).moves()).hasSize(3);
    }

    @Test
    void aPinGivesWayWhileItsAgentIsGoneUnlessItIsStrict() throws InterruptedException {
        crew.apply(Operation.pin("0", "b", false));
        crew.apply(Operation.pin("1", "b", true));

        b.close();
        await().untilAsserted(() -> {
            assertThat(crew.partition("0").owner()).isEqualTo("a");
            assertThat(crew.partition("0").reason()).endsWith("pinned to b, which cannot take it now");
            assertThat(crew.partition("1").reason()).startsWith("unowned because it is pinned strictly");
        });

        crew.start("b");
        assertThat(Crew.owners(cluster.awaitShares(3, 3)))
                .containsEntry("0", "b")
                .containsEntry("1", "b");
        crew.apply(Operation.unpin("1"));
        assertThat(crew.partition("1").pinnedTo()).isNull();
    }

    @Test
    void aPausedPartitionResumesFromItsCheckpointWhoseAgeStays() throws InterruptedException {
        Lease first = crew.lease("2");
        first.checkpoint("57").join();
        Long storedAt = crew.partition("2").checkpointedAtMillis();

        crew.apply(Operation.pause("2"));
        assertThat(first.isValid()).isFalse();
        assertThat(crew.partition("2").paused()).isTrue();
        assertThat(cluster.describe().state()).isEqualTo(GroupState.STABLE);
        crew.apply(Operation.resume("2"));

        assertThat(crew.lease("2").lastCheckpoint()).contains("57");
        assertThat(crew.partition("2").checkpointedAtMillis()).isNotNull().isEqualTo(storedAt);
        crew.lease("2").checkpoint("58").join();
        assertThat(crew.partition("2").checkpointedAtMillis()).isGreaterThan(storedAt);
    }

    @Test
    void aReleaseChangesTheOwnerAndKeepsTheSharesFair() throws InterruptedException {
        String owner = crew.partition("0").owner();

        assertThat(crew.apply(Operation.release("0")).moves()).hasSize(2);

        assertThat(crew.partition("0").owner()).isNotEqualTo(owner);
        cluster.awaitShares(3, 3);
    }

    @Test
    void aFreezeHoldsBackFairnessButNotFailover() throws InterruptedException {
        crew.apply(Operation.freeze());
        crew.start("c");
        cluster.awaitShares(3, 3, 0);
        assertThat(crew.agent("c").idleReason()).isEqualTo("the group is frozen");

        b.close();
        cluster.awaitShares(3, 3);
        crew.start("d");
        assertThat(crew.apply(Operation.unfreeze()).moves()).hasSize(2);
    }

    @Test
    void aShrunkGroupKeepsCheckpointsForItsRegrowth() throws InterruptedException {
        Lease removed = crew.lease("5");
        removed.checkpoint("kept").join();
        crew.apply(Operation.pin("4", "a", true));

        crew.apply(Operation.resize(2));
        assertThat(removed.isValid()).isFalse();
        crew.apply(Operation.resize(1_200));

        cluster.awaitShares(600, 600);
        assertThat(crew.lease("5").lastCheckpoint()).contains("kept");
        assertThat(crew.lease("5").fencingToken()).isGreaterThan(removed.fencingToken());
        assertThat(crew.partition("4").pinnedTo()).isNull();
    }

    @Test
    void aPreviewIsWhatThenHappensThroughRandomOrdersOnUnequalAgents() throws InterruptedException {
        crew.start("c", agent -> agent.weight(3).maxPartitions(5));
        crew.start("d", agent -> agent.tier(1));
        Random random = new Random(6);
        int applied = 0;
        for (int step = 0; step < 60; step++) {
            String id = String.valueOf((char) ('a' + random.nextInt(4)));
            String partition = String.valueOf(random.nextInt(6));
            List<Operation> choices = List.of(
                    Operation.drain(id),
                    Operation.undrain(id),
                    Operation.undrain(id),
                    Operation.pin(partition, id, random.nextBoolean()),
                    Operation.unpin(partition),
                    Operation.pause(partition),
                    Operation.resume(partition),
                    Operation.release(partition),
                    Operation.freeze(),
                    Operation.unfreeze(),
                    Operation.resize(6 + random.nextInt(20)));
            try {
                applied += crew.apply(choices.get(random.nextInt(choices.size())))
                                .moves()
                                .isEmpty()
                        ? 0
                        : 1;
            } catch (LeaseholdException refused) {
                assertThat(refused.kind()).isEqualTo(LeaseholdException.Kind.CONFLICT);
            }
        }
        assertThat(applied).isGreaterThan(10);
    }

    @Test
    void ordersThatMakeNoSenseAreRefusedAndChangeNothing() throws InterruptedException {
        crew.assertRefused(Operation.drain("z"), "has no agent \"z\"; agents here: a, b");
        crew.assertRefused(Operation.pause("6"), "has no partition \"6\"; it has 0-5");
        crew.assertRefused(Operation.pause("first"), "its partitions are numbered");
        crew.assertRefused(Operation.add(List.of("acme")), "use `group resize`");
        crew.assertRefused(Operation.setDelays(Duration.ofDays(2), null), "from 0 to 24 hours");
        crew.apply(Operation.pin("0", "a", false));
        crew.assertRefused(Operation.release("0"), "is pinned to a");
        crew.apply(Operation.drain("b"));
        crew.assertRefused(Operation.pin("1", "b", false), "is drained");
        crew.assertRefused(Operation.release("1"), "no other agent may take partition 1");
    }

    @Test
    void theHistoryNamesTheActorAndCanBeFiltered() throws InterruptedException {
        crew.apply(Operation.pause("5"));
        crew.apply(Operation.freeze());
        crew.apply(Operation.drain("a"));

        List<HistoryItem> latest = crew.orders.history(HistoryQuery.latest(3));
        assertThat(latest)
                .extracting(HistoryItem::reason)
                .containsExactly("drain a", "freeze the group", "pause partition 5");
        assertThat(latest).allMatch(item -> item.actor().equals("tester") && item.atMillis() > 0);
        assertThat(crew.orders.history(
                        HistoryQuery.latest(1).before(latest.get(0).epoch())))
                .containsExactly(latest.get(1));
        assertThat(crew.orders.history(HistoryQuery.latest(9).ofPartition("5")))
                .extracting(HistoryItem::reason)
                .containsExactly("pause partition 5", "b joined", "a joined");
        assertThat(crew.orders.history(HistoryQuery.latest(9).ofPartition("5")))
                .allMatch(item -> item.moves().size() == 1);
        assertThat(crew.orders.history(HistoryQuery.latest(9).ofAgent("a")))
                .extracting(HistoryItem::reason)
                .containsExactly("drain a", "b joined", "a joined");
    }

    @Test
    void aReleaseWhoseReplyIsLostHappensOnce() {
        String owner = crew.partition("0").owner();
        AtomicBoolean lost = new AtomicBoolean();
        Tap tap = new Tap(
                cluster.options,
                (request, reply) ->
                        request instanceof Request.Write && !lost.getAndSet(true) ? new Reply.Lost("cut") : reply);

        try (Admin admin = Admin.connect(tap)) {
            assertThat(admin.group("orders")
                            .apply(Operation.release("0"), "tester")
                            .moves())
                    .hasSize(2);
        }

        assertThat(lost).isTrue();
        assertThat(crew.partition("0").target()).isNotEqualTo(owner);
    }

    @Test
    void waitingReportsWorkThatHasNotEnded() throws InterruptedException {
        CountDownLatch letGo = new CountDownLatch(1);
        cluster.start(cluster.agent("slow").interruptAfter(Duration.ofHours(1)).worker(lease -> letGo.await()));
        cluster.awaitShares(2, 2, 2);

        crew.orders.apply(Operation.drain("slow"), "tester");

        assertThat(crew.orders.awaitHandoffs(Duration.ofMillis(50))).isEqualTo(2);
        letGo.countDown();
        assertThat(crew.orders.awaitHandoffs(Cluster.PATIENCE)).isZero();
    }
}
