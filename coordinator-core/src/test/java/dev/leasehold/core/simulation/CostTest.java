package dev.leasehold.core.simulation;

import static dev.leasehold.core.simulation.Timeline.ms;
import static dev.leasehold.core.simulation.Timeline.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.leasehold.core.protocol.Effect;
import dev.leasehold.core.store.Key;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a group costs in moves, claims and requests, which do not depend on the machine that runs the test. */
class CostTest {
    private static final long LEASE = seconds(10);

    @ParameterizedTest
    @CsvSource({"32, 4", "1024, 16", "10000, 50", "101, 7", "3, 5"})
    void aJoinALeaveAndACrashMoveExactlyTheMinimum(int partitions, int count) {
        World world = new World(partitions);
        List<SimulatedAgent> agents = world.startSettled(count, spec -> {});

        assertThat(movesAfter(world, () -> world.start("newcomer"))).isEqualTo(partitions / (count + 1));

        SimulatedAgent leaver = agents.get(0);
        int leaversShare = leaver.partitions().size();
        assertThat(movesAfter(world, () -> leaver.close(seconds(30)))).isEqualTo(leaversShare);

        SimulatedAgent victim = agents.get(count / 2);
        int victimsShare = victim.partitions().size();
        assertThat(movesAfter(world, victim::kill)).isEqualTo(victimsShare);
    }

    /** The agents come up within the given time, as threads that are let go together do. */
    @ParameterizedTest
    @CsvSource({"32, 4, 1", "1024, 16, 4", "10000, 50, 20", "101, 7, 1", "20000, 200, 50"})
    void aColdStartMakesAtMostElevenClaimsForTenPartitions(int partitions, int count, int spreadMillis) {
        World world = new World(partitions);
        for (int i = 0; i < count; i++) {
            String id = "agent-" + i;
            world.time.after(world.time.between(0, ms(spreadMillis)), () -> world.start(id));
        }
        world.time.runFor(ms(spreadMillis));

        world.settleWithin(ms(500));

        assertThat(world.tally.claimAttempts).isBetween((long) partitions, partitions * 11L / 10);
    }

    @Test
    void anAgentThatJustMissesTheFirstPlanCostsNoClaimTwice() {
        World world = new World(32);
        world.onEffect = (agent, effect) -> {
            if (sends(effect, WriteKind.PLAN) && world.agents.size() == 3) {
                world.time.after(0, () -> world.start("latecomer"));
            }
        };

        world.startSettled(3, spec -> {});

        assertThat(world.tally.get(Tally.Event.PLAN_WRITTEN)).isEqualTo(2);
        assertThat(world.judge.leases).hasSize(32);
    }

    @Test
    void endlessLatecomersDoNotKeepTheFirstAgentFromWorking() {
        World world = new World(1_000);
        SimulatedAgent first = world.start("first", spec -> spec.lease = seconds(1));
        world.onEffect = (agent, effect) -> {
            if (sends(effect, WriteKind.PLAN)) {
                world.time.after(0, () -> world.start("latecomer-" + world.agents.size()));
            }
        };

        world.time.runFor(ms(150));

        assertThat(world.tally.get(Tally.Event.CLAIM_OUTDATED_BY_A_JOIN)).isPositive();
        assertThat(first.partitions()).isNotEmpty();
    }

    @ParameterizedTest
    @ValueSource(longs = {1_000, 10_000})
    void aCrashIsHealedWithinTheLeaseAndFiftyMilliseconds(long leaseMillis) {
        World world = new World(1_024);
        world.startSettled(16, spec -> spec.lease = ms(leaseMillis));
        for (int seat : new int[] {0, 1, 7, 12}) {
            SimulatedAgent victim =
                    world.agentOf(world.store.list(Key.Folder.MEMBERS).get(seat));
            // Just as it sends a renewal, which is the worst moment.
            world.onEffect = (agent, effect) -> {
                if (agent.equals(victim) && sends(effect, WriteKind.RENEWAL)) {
                    victim.kill();
                }
            };
            while (victim.isRunning()) {
                world.time.runFor(ms(1));
            }

            world.settleWithin(ms(leaseMillis + 49));

            assertThat(world.running().stream()
                            .mapToInt(agent -> agent.partitions().size())
                            .sum())
                    .isEqualTo(1_024);
        }
    }

    @Test
    void aNewcomersSilenceCountsFromItsPlanAndNotFromTheFirstLookAtIt() {
        World world = new World(1_024);
        world.startSettled(16, spec -> spec.lease = ms(1_000));
        world.time.runFor(ms(100));
        SimulatedAgent newcomer = world.start("newcomer", spec -> spec.lease = ms(1_000));
        while (newcomer.partitions().isEmpty()) {
            world.time.runFor(ms(1));
        }

        newcomer.kill();
        world.time.runFor(ms(1_002));

        assertThat(world.store.list(Key.Folder.MEMBERS)).hasSize(16);
    }

    @Test
    void anIdleAgentMakesAtMostTwoRequestsASecondHoweverManyPartitionsItHas() {
        double few = idleRate(16);
        double many = idleRate(100_000);

        assertThat(few).isBetween(0.4, 2.0);
        assertThat(many).isBetween(few * 0.98, few * 1.02);
    }

    private static boolean sends(Effect effect, WriteKind kind) {
        return effect instanceof Effect.Send send && WriteKind.of(send.request()) == kind;
    }

    private static double idleRate(int partitions) {
        World world = new World(partitions);
        world.startSettled(4, spec -> {});
        world.time.runFor(LEASE + seconds(1));
        long before = world.tally.get(Tally.Event.REQUEST);
        world.time.runFor(seconds(120));
        return (world.tally.get(Tally.Event.REQUEST) - before) / 120.0 / 4;
    }

    /** Every move starts a lease, and so would every needless pause. */
    private static int movesAfter(World world, Runnable change) {
        int before = world.judge.leases.size();
        change.run();
        world.settleWithin(LEASE + seconds(1));
        world.time.runFor(LEASE);
        return world.judge.leases.size() - before;
    }
}
