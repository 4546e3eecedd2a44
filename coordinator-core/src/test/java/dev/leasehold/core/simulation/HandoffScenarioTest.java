package dev.leasehold.core.simulation;

import static dev.leasehold.core.simulation.Timeline.ms;
import static dev.leasehold.core.simulation.Timeline.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.leasehold.core.model.Ending;
import dev.leasehold.core.model.Settings;
import dev.leasehold.core.plan.HistoryEntry;
import dev.leasehold.core.protocol.Grant;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Request;
import dev.leasehold.core.strategy.LoadBalancingStrategy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Planned moves and the strategies. The judges check every promise throughout, as they do under a seed. */
class HandoffScenarioTest {
    private static final long LEASE = seconds(10);
    private static final long CYCLE = seconds(1);

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aJoinMovesTwoOfFourPartitionsAndThenNothing(boolean balanced) {
        World world = new World(4);
        SimulatedAgent a = world.startSettled(1, spec -> {}).get(0);

        SimulatedAgent b = world.startSettled(1, balanced ? HandoffScenarioTest::balance : spec -> {})
                .get(0);
        long unrest = world.tally.unrest;
        world.time.runFor(100 * CYCLE);

        assertThat(a.partitions()).hasSize(2);
        assertThat(b.partitions()).hasSize(2);
        assertThat(world.judge.leases).hasSize(4 + 2);
        assertThat(world.tally.unrest).isEqualTo(unrest);
    }

    @Test
    void aNewcomerWhoseFirstFiveClaimsFailStillGetsItsShare() {
        World world = new World(4);
        world.startSettled(1, spec -> {});
        List<Request> failed = new ArrayList<>();
        world.network.script = (agent, request) ->
                failed.size() < 5 && WriteKind.of(request) == WriteKind.CLAIM && failed.add(request)
                        ? Network.Fate.BROKEN_BEFORE
                        : Network.Fate.DELIVERED;

        SimulatedAgent b = world.start("b");
        world.settleWithin(seconds(1));

        assertThat(failed).hasSize(5);
        assertThat(b.partitions()).hasSize(2);
        assertThat(world.plans.history).hasSize(2);
    }

    @Test
    void anAgentThatDiesAmidAHandoffAndReturnsGetsAnEqualShare() {
        World world = new World(6);
        SimulatedAgent a = world.start("a", spec -> spec.windDown = () -> seconds(5));
        world.startSettled(1, spec -> {});
        world.start("c");
        world.time.runFor(seconds(1));
        assertThat(a.works.keySet()).anyMatch(Grant::isStopping);

        a.kill();
        world.start("a");
        world.settleWithin(LEASE + seconds(1));

        assertThat(world.running()).map(agent -> agent.partitions().size()).containsExactly(2, 2, 2);
    }

    @Test
    void theNewOwnerStartsAfterTheOldWorkHasEndedAndFromItsLastPosition() {
        World world = new World(2);
        world.startSettled(1, spec -> spec.windDown = () -> seconds(5));
        world.start("b");
        world.time.runFor(seconds(4));
        Work old = world.judge.leasesOn(1).get(0);

        old.checkpoint(57);
        world.settleWithin(seconds(1) + ms(50));

        Work next = world.judge.leasesOn(1).get(1);
        assertThat(next.startedAt).isGreaterThan(old.finishedAt);
        assertThat(next.position.offset()).isEqualTo(57);
    }

    @Test
    void aTwinStandsByAndSaysWhyUntilTheFirstEnds() {
        World world = new World(4);
        SimulatedAgent first = world.start("a");
        world.settleWithin(seconds(1));
        SimulatedAgent twin = world.start("a");
        world.time.runFor(3 * LEASE);
        assertThat(twin.partitions()).isEmpty();
        assertThat(twin.phase.reason()).contains("same id");

        first.close(seconds(30));
        world.settleWithin(ms(50));

        assertThat(twin.partitions()).hasSize(4);
    }

    @Test
    void aLeaseHoldsWhileItsWorkBlocksForThreeLeaseDurations() {
        World world = new World(2);
        world.startSettled(1, spec -> {
            spec.lease = seconds(2);
            spec.windDown = () -> seconds(6) + ms(100);
        });
        world.start("b", spec -> spec.lease = seconds(2));

        world.time.runFor(seconds(6));

        assertThat(world.judge.leases).hasSize(2).allMatch(Work::isValid).anyMatch(work -> work.grant.isStopping());
    }

    @Test
    void workThatIgnoresAHandoffIsFencedAndTheHistorySaysSo() {
        World world = new World(2);
        world.startSettled(1, spec -> spec.windDown = () -> seconds(3_600));
        SimulatedAgent b = world.start("b");
        world.time.runFor(seconds(30));
        assertThat(b.partitions()).isEmpty();

        world.time.runFor(ms(50));

        assertThat(b.partitions()).containsExactly(1);
        assertThat(world.judge.leasesOn(1).get(0).isValid()).isFalse();
        assertThat(world.judge.record(1).ending()).isEqualTo(Ending.TIMED_OUT);
        assertThat(world.plans.history)
                .last()
                .extracting(HistoryEntry::reason)
                .asString()
                .contains("handoff timeout");
    }

    @Test
    void balancedClaimsOnePartitionPerCycleAndLeavesNoneIdleMeanwhile() {
        World world = new World(16);
        world.startSettled(1, spec -> {});

        SimulatedAgent b = world.start("b", HandoffScenarioTest::balance);
        world.time.runFor(CYCLE / 2);
        for (int cycle = 1; cycle <= 8; cycle++) {
            assertThat(b.partitions()).hasSize(cycle);
            world.time.runFor(CYCLE);
        }

        assertThat(b.works.values()).hasSize(8).allSatisfy(work -> {
            Work former = world.judge.leasesOn(work.partition()).get(0);
            assertThat(work.startedAt - former.finishedAt).isBetween(0L, ms(10));
        });
    }

    @Test
    void balancedPacesItselfOverFreePartitionsToo() {
        World world = new World(5);
        SimulatedAgent a = world.start("a", HandoffScenarioTest::balance);

        world.time.runFor(CYCLE / 2);
        for (int cycle = 1; cycle <= 5; cycle++) {
            assertThat(a.partitions()).hasSize(cycle);
            world.time.runFor(CYCLE);
        }
    }

    @Test
    void greedyTakesItsWholeShareWithoutWaiting() {
        World world = new World(1_024);
        world.startSettled(1, spec -> {});

        SimulatedAgent b = world.start("b");
        world.time.runFor(ms(20));

        assertThat(b.partitions()).hasSize(512);
    }

    /** Many batches are read and released at once, so that bells ring while reads are under way. */
    @Test
    void noReleaseOfALargeRebalanceIsLeftForThePollToFind() {
        for (int seed = 0; seed < 40; seed++) {
            World world = new World(new Timeline(seed), Settings.numbered(3_000), false);
            world.startSettled(2, spec -> spec.windDown = () -> world.time.between(0, ms(1) / 2));

            world.start("newcomer");

            world.settleWithin(ms(40));
        }
    }

    @Test
    void anAgentThatClosesAsItJoinsTakesItselfOutOfThePlan() {
        for (long delay = 0; delay < ms(5); delay += ms(1) / 10) {
            World world = new World(4);
            world.startSettled(1, spec -> {});
            SimulatedAgent b = world.start("b");
            world.time.runFor(delay);

            b.close(seconds(30));

            world.settleWithin(ms(20));
        }
    }

    @Test
    void anAgentWithManyReleasesToWriteStillRetiresFromASlowStore() {
        World world = new World(20_000);
        SimulatedAgent agent = world.startSettled(1, spec -> {}).get(0);
        world.network.longestLatency = ms(300);

        agent.close(seconds(30));
        world.time.runFor(seconds(4));
        assertThat(agent.isRunning()).isTrue();
        world.time.runFor(seconds(20));

        assertThat(agent.isRunning()).isFalse();
        assertThat(world.store.list(Key.Folder.MEMBERS)).isEmpty();
    }

    @Test
    void aGroupOfMixedStrategiesConverges() {
        World world = new World(24);
        for (int i = 0; i < 6; i++) {
            world.start("agent-" + i, i % 2 == 0 ? HandoffScenarioTest::balance : spec -> {});
            world.time.runFor(CYCLE / 3);
        }

        world.settleWithin(5 * CYCLE);

        assertThat(world.running())
                .allSatisfy(agent -> assertThat(agent.partitions()).hasSize(4));
    }

    private static void balance(Spec spec) {
        spec.strategy = LoadBalancingStrategy.balanced(Duration.ofNanos(CYCLE));
    }
}
