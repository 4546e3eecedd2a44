package dev.leasehold.core.simulation;

import static dev.leasehold.core.simulation.Timeline.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.leasehold.core.model.Settings;
import dev.leasehold.core.plan.HistoryEntry;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The delays and the seal on the simulated clock, with the judges looking on. */
class PlacementScenarioTest {
    private final World world = new World(64);

    @Test
    void aCrashedAgentThatReturnsWithinTheGraceGetsItsShareAndNothingMoves() {
        List<SimulatedAgent> agents = world.startSettled(6, spec -> {});
        world.operator.change("grace", old -> old.withDelays(Duration.ofSeconds(60), Duration.ZERO));
        List<Integer> share = agents.get(0).partitions();
        int before = moves();

        agents.get(0).kill();
        world.time.runFor(seconds(65));
        SimulatedAgent again = world.start("agent-0");
        world.settleWithin(seconds(1));

        assertThat(again.partitions()).isEqualTo(share);
        assertThat(moves()).isEqualTo(before);
    }

    @Test
    void aShareIsHandedOutWhenItsGraceEndsAndNoSooner() {
        List<SimulatedAgent> agents = world.startSettled(2, spec -> {});
        world.operator.change("grace", old -> old.withDelays(Duration.ofSeconds(60), Duration.ZERO));

        agents.get(0).close(seconds(30));
        world.time.runFor(seconds(59));
        assertThat(agents.get(1).partitions()).hasSize(32);
        world.settleWithin(seconds(2));

        assertThat(agents.get(1).partitions()).hasSize(64);
    }

    @Test
    void aDeployWithSlowWorkAndASettleDelayMovesEachPartitionOnce() {
        List<SimulatedAgent> old = world.startSettled(6, spec -> {
            spec.revision = "v1";
            spec.windDown = () -> seconds(3);
        });
        world.operator.change("settle", settings -> settings.withDelays(Duration.ZERO, Duration.ofSeconds(30)));
        int leases = world.judge.leases.size();

        for (SimulatedAgent agent : old) {
            world.start("new-" + old.indexOf(agent), spec -> spec.revision = "v2");
            world.time.runFor(seconds(20));
            agent.close(seconds(30));
            world.time.runFor(seconds(5));
        }
        world.settleWithin(seconds(31));

        assertThat(world.judge.leases).hasSize(leases + 64);
    }

    @Test
    void aSealEndsAllWorkAndANewcomerGetsNone() {
        world.startSettled(3, spec -> spec.checkpointInterval = seconds(1));

        world.operator.change("seal", old -> old.withAttribute(Settings.SEALED, ""));
        world.start("late");
        world.settleWithin(seconds(1));

        assertThat(world.running())
                .hasSize(4)
                .allMatch(agent -> agent.partitions().isEmpty());
    }

    private int moves() {
        return world.plans.history.stream().mapToInt(HistoryEntry::moved).sum();
    }
}
