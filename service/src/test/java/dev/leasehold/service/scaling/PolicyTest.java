package dev.leasehold.service.scaling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyTest {
    private static final Instant START = Instant.parse("2027-01-04T12:00:00Z");

    private final ScalingConfig config = new ScalingConfig();

    @Test
    void aBurstScalesOutByStepsAndBackWithOneChangeOfDirection() {
        config.step = 3;
        Policy policy = new Policy(config);
        Trend trend = new Trend(Duration.ofMinutes(1));
        List<Integer> changes = new ArrayList<>();
        Decision decision = null;
        long lag = 0;
        for (int second = 0; second < 3_600; second += 2) {
            int agents = decision == null ? 1 : decision.agents();
            lag = Math.max(0, lag + (second == 100 ? 400_000 : 0) + 100 - 200L * agents);
            Instant now = START.plusSeconds(second);
            Decision next = policy.decide(
                    decision,
                    load(agents, Collections.nCopies(10, lag / 10)),
                    trend.growth(now.toEpochMilli(), lag),
                    now);
            if (decision == null || next.agents() != decision.agents()) {
                assertThat(decision == null || next.changedAtMillis() - decision.changedAtMillis() >= 60_000)
                        .isTrue();
                changes.add(next.agents());
            }
            decision = next;
        }

        assertThat(changes).containsExactly(1, 4, 7, 10, 7, 4, 1);
        assertThat(lag).isZero();
    }

    @Test
    void oneHotPartitionIsWorthOneAgent() {
        assertThat(first(load(1, List.of(9_000_000L, 0L, 0L, 0L)), 1).agents()).isEqualTo(1);
    }

    @Test
    void aRisingLagGetsMoreAgentsAndOneThatIsDrainingNone() {
        Load load = load(1, Collections.nCopies(8, 250L));

        assertThat(Stream.of(0.0, 1.0, 2.0).map(growth -> first(load, growth).agents()))
                .containsExactly(1, 2, 4);
    }

    @Test
    void thePartitionCountOutranksTheMinimumAndPartitionsPerAgentRaisesIt() {
        config.partitionsPerAgent = 4;
        assertThat(first(load(1, Collections.nCopies(9, 0L)), 1).agents()).isEqualTo(3);

        config.minAgents = 20;
        assertThat(first(load(1, Collections.nCopies(9, 0L)), 1).agents()).isEqualTo(9);
    }

    @Test
    void lagThatIsPartlyUnknownNeverScalesIn() {
        Decision five = new Decision(5, "", 0, 0L);
        Load partly = new Load(5, 8, 1, List.of(1L), false, "unknown", false);

        assertThat(new Policy(config).decide(five, partly, 1, START).agents()).isEqualTo(5);
    }

    @Test
    void aStalledPartitionKeepsOneAgentToTryItAgain() {
        config.minAgents = 0;
        config.source = "redis://127.0.0.1";
        Decision three = new Decision(3, "", 0, 0L);

        assertThat(Stream.of(true, false)
                        .map(stalled -> new Load(3, 8, 0, List.of(0L), stalled, null, true))
                        .map(load ->
                                new Policy(config).decide(three, load, 1, START).agents()))
                .containsExactly(1, 0);
    }

    /** Berlin's clocks skip 02:00 to 03:00 on 28 March 2027, and repeat that hour on 31 October. */
    @ParameterizedTest(name = "from {0} to {1}, around {2}")
    @CsvSource(delimiter = '|', textBlock = """
            0 8 * * *  | 0 10 * * * | 2027-03-27 | 03-27T07:00=6 03-27T09:01=2 03-27T09:02=1 03-28T06:00=6 03-28T08:01=2 03-28T08:02=1
            0 8 * * *  | 0 10 * * * | 2027-10-30 | 10-30T06:00=6 10-30T08:01=2 10-30T08:02=1 10-31T07:00=6 10-31T09:01=2 10-31T09:02=1
            30 2 * * * | 0 4 * * *  | 2027-03-27 | 03-27T01:30=6 03-27T03:01=2 03-27T03:02=1 03-28T01:00=6 03-28T02:01=2 03-28T02:02=1
            15 2 * * * | 45 2 * * * | 2027-10-30 | 10-30T00:15=6 10-30T00:46=2 10-30T00:47=1 10-31T00:15=6 10-31T00:46=2 10-31T00:47=1
            """)
    void aScheduleScalesOutAndBackOnceADayAcrossADaylightSavingChange(
            String start, String end, String day, String changesInUtc) {
        config.schedules = List.of(new ScalingConfig.Window(start, end, "Europe/Berlin", 6, null));
        Policy policy = new Policy(config);
        List<String> changes = new ArrayList<>();
        Decision decision = new Decision(1, "", 0, null);
        for (int minute = 0; minute < 36 * 60; minute++) {
            Instant now = Instant.parse(day + "T00:00:00Z").plusSeconds(60L * minute);
            Decision next = policy.decide(decision, load(decision.agents(), Collections.nCopies(8, 0L)), 1, now);
            if (next.agents() != decision.agents()) {
                changes.add(now.toString().substring(5, 16) + "=" + next.agents());
            }
            decision = next;
        }

        assertThat(String.join(" ", changes)).isEqualTo(changesInUtc);
    }

    @Test
    void aNightlyMaximumAppliesAtOnceWhateverTheLag() {
        config.schedules = List.of(new ScalingConfig.Window("0 22 * * MON-FRI", "0 6 * * *", "Asia/Tokyo", null, 2));
        Instant night = Instant.parse("2027-01-04T13:00:00Z");
        Decision eight = new Decision(8, "", night.toEpochMilli(), null);
        Load busy = load(8, Collections.nCopies(8, 5_000L));

        assertThat(new Policy(config)
                        .decide(eight, busy, 1, night.minusMillis(1))
                        .agents())
                .isEqualTo(8);
        assertThat(new Policy(config).decide(eight, busy, 1, night).agents()).isEqualTo(2);
    }

    @Test
    void aPolicyThatMakesNoSenseIsRefused() {
        Map.<String, Consumer<ScalingConfig>>of(
                        "are 5 and 4",
                                bad -> {
                                    bad.minAgents = 5;
                                    bad.maxAgents = 4;
                                },
                        "must come from a source", bad -> bad.minAgents = 0,
                        "step is from 1", bad -> bad.step = 0,
                        "is not a cron time",
                                bad -> bad.schedules =
                                        List.of(new ScalingConfig.Window("8:00", "0 9 * * *", "UTC", 2, null)),
                        "is not a time zone",
                                bad -> bad.schedules =
                                        List.of(new ScalingConfig.Window("0 8 * * *", "0 9 * * *", "Berlin", 2, null)),
                        "and a zone",
                                bad -> bad.schedules =
                                        List.of(new ScalingConfig.Window("0 8 * * *", "0 9 * * *", null, 2, null)))
                .forEach((message, spoil) -> {
                    ScalingConfig bad = new ScalingConfig();
                    spoil.accept(bad);
                    assertThatThrownBy(() -> new Policy(bad))
                            .isInstanceOf(IllegalArgumentException.class)
                            .hasMessageContaining(message);
                });
    }

    private Decision first(Load load, double growth) {
        return new Policy(config).decide(null, load, growth, START);
    }

    private static Load load(int agents, List<Long> lags) {
        return new Load(
                agents, lags.size(), lags.stream().mapToLong(Long::longValue).sum(), lags, false, null, true);
    }
}
