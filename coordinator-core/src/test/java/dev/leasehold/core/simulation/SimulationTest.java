package dev.leasehold.core.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class SimulationTest {
    private static final int SEEDS = Integer.getInteger("simulation.seeds", 3_000);
    private static final long FIRST_SEED = Long.getLong("simulation.firstSeed", 0);
    private static final Long ONLY_SEED = Long.getLong("simulation.seed");
    private static final int LINES_SHOWN = 60;

    @Test
    @Timeout(value = 12, unit = TimeUnit.HOURS)
    void promisesHoldUnderEverySeed() throws IOException {
        if (ONLY_SEED != null) {
            replay(ONLY_SEED);
            return;
        }
        Tally total = new Tally();
        for (long seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
            Chaos chaos = new Chaos(seed, false);
            try {
                chaos.run();
            } catch (Promise.Broken broken) {
                replay(seed);
                throw new AssertionError("seed " + seed + " failed, but not when it was replayed", broken);
            }
            total.addAll(chaos.world.tally);
        }
        Files.writeString(Path.of("target", "simulation-counts.txt"), SEEDS + " seeds, no violation\n" + total);
        assertThat(Tally.Event.values())
                .allSatisfy(
                        event -> assertThat(total.get(event)).as("%s", event).isPositive());
    }

    @Test
    void aSeedAlwaysGivesTheSameRun() {
        assertThat(traceOf(7)).hasSizeGreaterThan(100).isEqualTo(traceOf(7)).isNotEqualTo(traceOf(8));
    }

    private static List<String> traceOf(long seed) {
        Chaos chaos = new Chaos(seed, true);
        chaos.run();
        return chaos.world.trace.lines();
    }

    private static void replay(long seed) throws IOException {
        Chaos chaos = new Chaos(seed, true);
        List<String> lines = chaos.world.trace.lines();
        Path file = Path.of("target", "simulation-" + seed + ".log").toAbsolutePath();
        try {
            chaos.run();
        } catch (Promise.Broken broken) {
            String tail = String.join("\n", lines.subList(Math.max(0, lines.size() - LINES_SHOWN), lines.size()));
            throw new AssertionError(
                    "%s%nReplay it with -Dsimulation.seed=%d. The whole trace is in %s, and ends:%n%s"
                            .formatted(broken.getMessage(), seed, file, tail),
                    broken);
        } finally {
            Files.write(file, lines);
        }
    }
}
