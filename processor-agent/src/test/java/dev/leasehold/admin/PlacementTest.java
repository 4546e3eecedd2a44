package dev.leasehold.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.leasehold.agent.Agent;
import dev.leasehold.agent.Cluster;
import dev.leasehold.core.model.Cause;
import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.model.PartitionRecord;
import dev.leasehold.core.model.Pin;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PlacementTest {
    @RegisterExtension
    final Cluster cluster = new Cluster();

    private final Crew crew = new Crew(cluster);

    @Test
    void weightsOfThreeAndOneShareTwelvePartitionsNineToThree() {
        cluster.admin.createGroup("orders", 12);
        crew.start("large", agent -> agent.weight(3));
        crew.start("small");

        cluster.awaitShares(9, 3);
        assertThat(crew.agent("large").owned()).isEqualTo(9);
    }

    @Test
    void aStandbyWorksOnlyWhileTheBetterTierIsDrainedFullOrGone() throws InterruptedException {
        cluster.admin.createGroup("orders", 4);
        Agent main = crew.start("main", agent -> agent.maxPartitions(4));
        crew.start("spare", agent -> agent.tier(1));
        cluster.awaitShares(4, 0);
        assertThat(crew.agent("spare").idleReason()).contains("tier 1");

        crew.apply(Operation.drain("main"));
        assertThat(crew.agent("spare").owned()).isEqualTo(4);
        assertThat(crew.agent("main").idleReason()).isEqualTo("it is drained");
        crew.apply(Operation.undrain("main"));
        assertThat(crew.agent("spare").owned()).isZero();
        assertThat(crew.partition("0").reason())
                .isEqualTo("moved from spare because an agent of a better tier had room for it");

        crew.apply(Operation.resize(6));
        assertThat(crew.agent("spare").owned()).isEqualTo(2);

        main.close();
        cluster.awaitShares(6);
        crew.start("main");
        cluster.awaitShares(6, 0);
        assertThat(crew.agent("main").owned()).isEqualTo(6);
    }

    @Test
    void aStandbyKeepsWhatWasReleasedToItUntilItIsReleasedAgainOrTheMembersChange() throws InterruptedException {
        cluster.admin.createGroup("orders", 4);
        crew.start("main");
        crew.start("spare", agent -> agent.tier(1));
        cluster.awaitShares(4, 0);

        crew.apply(Operation.release("1"));
        crew.apply(Operation.resize(6));
        assertThat(crew.partition("1").owner()).isEqualTo("spare");
        crew.apply(Operation.release("1"));
        assertThat(crew.partition("1").owner()).isEqualTo("main");

        crew.apply(Operation.release("2"));
        crew.start("second");
        cluster.awaitShares(3, 3, 0);
    }

    @Test
    void aPartitionThatIsReleasedAgainAndAgainVisitsEveryStandby() throws InterruptedException {
        cluster.admin.createGroup("orders", 1);
        crew.start("main");
        crew.start("last", agent -> agent.tier(2));
        crew.start("first", agent -> agent.tier(1));
        crew.start("second", agent -> agent.tier(1));

        for (String standby : List.of("first", "second", "last")) {
            crew.apply(Operation.release("0"));
            assertThat(crew.partition("0").owner()).isEqualTo(standby);
            assertThat(crew.agent("main").idleReason()).contains("handed to a standby");
        }
        crew.apply(Operation.release("0"));
        assertThat(crew.partition("0").owner()).isEqualTo("main");
    }

    @Test
    void anAgentThatIsIdleBecauseOfPinsOrARestartGraceSaysSo() throws InterruptedException {
        cluster.admin.createGroup("orders", GroupSpec.numbered(1).withRestartGrace(Duration.ofHours(1)));
        Agent a = crew.start("a");
        crew.start("b");
        crew.apply(Operation.pin("0", "a", false));
        assertThat(crew.agent("b").idleReason()).isEqualTo("every partition is pinned to another agent");

        a.close();

        await().untilAsserted(() ->
                assertThat(crew.agent("b").idleReason()).isEqualTo("partitions are kept for the return of a"));
    }

    @Test
    void aDeadOwnerDoesNotHideWhyNobodyTakesOver() {
        PartitionRecord record = PartitionRecord.fresh(null, 0)
                .claimedBy(new PartitionRecord.Owner(new Incarnation(0, 1_000, 0), "a"), Cause.PINNED);

        assertThat(new Reasons().of(record, false, null, Cause.PIN_WAITING, new Pin("a", true)))
                .contains("pinned strictly");
    }

    @Test
    void partitionsThatFitNowhereSayWhy() throws InterruptedException {
        cluster.admin.createGroup("orders", 2);
        crew.start("a", agent -> agent.maxPartitions(2));

        assertThat(crew.apply(Operation.resize(3)).warning()).contains("without an agent: 1");
        assertThat(cluster.describe().state()).isEqualTo(GroupState.DEGRADED);
        assertThat(crew.partition("2").reason()).isEqualTo("unowned because every agent is at its maximum");
    }

    @Test
    void aRestartWithinTheGraceMovesNothingAndAnEndedGraceFreesTheShare() throws InterruptedException {
        cluster.admin.createGroup("orders", GroupSpec.numbered(6).withRestartGrace(Duration.ofHours(1)));
        crew.start("a");
        Agent b = crew.start("b");
        GroupDescription before = cluster.awaitShares(3, 3);

        b.close();
        await().until(() -> cluster.describe().awaited().equals(List.of("b")));
        assertThat(cluster.describe().partitions())
                .filteredOn(partition -> partition.owner() == null)
                .hasSize(3)
                .allMatch(partition -> partition.reason().equals("kept for the return of b"));
        b = crew.start("b");

        assertThat(Crew.owners(cluster.awaitShares(3, 3))).isEqualTo(Crew.owners(before));
        assertThat(crew.orders.history(HistoryQuery.latest(100)))
                .filteredOn(item -> item.epoch() > before.epoch())
                .isNotEmpty()
                .allMatch(item -> item.moved() == 0);

        crew.apply(Operation.setDelays(Duration.ofMillis(100), null));
        b.close();
        cluster.awaitShares(6);
        assertThat(crew.orders.history(HistoryQuery.latest(1)).get(0).reason())
                .contains("b did not return within the restart grace");
    }

    @Test
    void aCalmDeployOfSixAgentsMovesEachOfSixtyFourPartitionsOnce() throws InterruptedException {
        cluster.admin.createGroup("orders", 64);
        List<Agent> old = IntStream.range(0, 6)
                .mapToObj(i -> crew.start("old-" + i, agent -> agent.revision("v1")))
                .toList();
        cluster.awaitShares(11, 11, 11, 11, 10, 10);
        long epoch = crew.apply(Operation.setDelays(null, Duration.ofHours(1))).epoch();

        for (int i = 0; i < 6; i++) {
            crew.start("new-" + i, agent -> agent.revision("v2"));
            String id = "new-" + i;
            await().untilAsserted(() ->
                    assertThat(crew.agent(id).idleReason()).isEqualTo("its share waits for the settle delay"));
            old.get(i).close();
            cluster.awaitShares(11, 11, 11, 11, 10, 10);
        }

        assertThat(crew.orders.history(HistoryQuery.latest(100)).stream()
                        .filter(item -> item.epoch() > epoch)
                        .mapToInt(HistoryItem::moved)
                        .sum())
                .isEqualTo(64);
    }

    @Test
    void aNewcomerGetsItsShareWhenTheSettleDelayHasPassed() {
        cluster.admin.createGroup("orders", GroupSpec.numbered(4).withSettleDelay(Duration.ofMillis(200)));
        crew.start("a");
        crew.start("b");

        cluster.awaitShares(2, 2);
        assertThat(crew.orders.history(HistoryQuery.latest(1)).get(0).reason()).isEqualTo("the settle delay passed");
    }
}
