package dev.leasehold.core.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.leasehold.core.model.Cause;
import dev.leasehold.core.model.Limits;
import dev.leasehold.core.model.PartitionSet;
import dev.leasehold.core.model.Profile;
import dev.leasehold.core.model.Settings;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlannerTest {
    private static final int ANY = Limits.PARTITIONS;

    @ParameterizedTest(name = "revisions: {0}, settle delay: {1}, {2} moves")
    @CsvSource({"true, true, 64", "false, true, 66", "true, false, 109", "false, false, 114"})
    void replacingSixAgentsOneByOneMovesThisMany(boolean revisions, boolean settles, int moves) {
        Fleet fleet = sixAgents(revisions ? "v1" : "", Duration.ofSeconds(settles ? 30 : 0));

        for (int i = 0; i < 6; i++) {
            fleet.apply(fleet.with(Fleet.profile("new-" + i, 1, ANY, 0, revisions ? "v2" : "")));
            fleet.apply(fleet.without("old-" + i));
        }
        fleet.apply(fleet.later());

        assertThat(fleet.moves).isEqualTo(moves);
        assertThat(fleet.plan.members())
                .allSatisfy(member -> assertThat(fleet.load(member.id())).isBetween(10, 11));
    }

    @Test
    void neitherADeployNorItsRollbackMovesPartitionsOntoAgentsAboutToGo() {
        Fleet fleet = sixAgents("v1", Duration.ZERO);
        for (int i = 0; i < 3; i++) {
            assertThat(gainers(fleet, fleet.with(Fleet.profile("new-" + i, 1, ANY, 0, "v2"))))
                    .allMatch(id -> id.startsWith("new"));
            assertThat(gainers(fleet, fleet.without("old-" + i))).allMatch(id -> id.startsWith("new"));
        }
        for (int i = 0; i < 3; i++) {
            assertThat(gainers(fleet, fleet.with(Fleet.profile("back-" + i, 1, ANY, 0, "v1"))))
                    .noneMatch(id -> id.startsWith("new"));
            assertThat(gainers(fleet, fleet.without("new-" + i))).noneMatch(id -> id.startsWith("new"));
        }

        assertThat(fleet.plan.members())
                .allSatisfy(member -> assertThat(fleet.load(member.id())).isBetween(10, 11));
    }

    @Test
    void aCanaryIsNeverLoadedWithMoreThanTwiceItsShare() {
        Fleet fleet = sixAgents("v1", Duration.ZERO);
        fleet.apply(fleet.with(Fleet.profile("canary", 1, ANY, 0, "v2")));

        List.of("old-0", "old-1", "old-2", "old-3").forEach(id -> fleet.apply(fleet.without(id)));

        assertThat(fleet.load("canary")).isLessThanOrEqualTo(2 * 22);
        assertThat(fleet.load("canary") + fleet.load("old-4") + fleet.load("old-5"))
                .isEqualTo(64);
    }

    @Test
    void whereRoomIsShortRunningWorkKeepsRunning() {
        Fleet fleet = new Fleet(Settings.numbered(4).withPaused(PartitionSet.of(0, 1)));
        fleet.apply(fleet.with(Fleet.profile("a", 1, 2, 0, "")));
        fleet.apply(fleet.changing(settings -> settings.withPaused(PartitionSet.EMPTY)));

        fleet.apply(Planner.Input.of(fleet.plan).with(List.of(fleet.member(Fleet.profile("b", 1, 2, 0, "")))));

        assertThat(fleet.plan.shareOf(fleet.plan.members().get(0).incarnation()))
                .isEqualTo(PartitionSet.of(2, 3));
        assertThat(fleet.plan.causeOf(0)).isEqualTo(Cause.NO_ROOM);
    }

    @Test
    void theSettleDelayRunsOnlyWhileItHoldsSomethingBack() {
        Fleet fleet = sixAgents("", Duration.ofSeconds(30));

        assertThat(fleet.apply(fleet.with(Profile.of("new")))).isZero();
        assertThat(fleet.plan.settling()).isTrue();
        fleet.apply(fleet.without("old-0"));
        assertThat(fleet.plan.settling()).isFalse();
    }

    private static Fleet sixAgents(String revision, Duration settleDelay) {
        Fleet fleet = new Fleet(Settings.numbered(64).withDelays(Duration.ZERO, settleDelay));
        fleet.apply(fleet.with(IntStream.range(0, 6)
                .mapToObj(i -> Fleet.profile("old-" + i, 1, ANY, 0, revision))
                .toArray(Profile[]::new)));
        fleet.moves = 0;
        return fleet;
    }

    private static List<String> gainers(Fleet fleet, Planner.Input input) {
        Plan before = fleet.plan;
        fleet.apply(input);
        return Move.between(before, fleet.plan).stream().map(Move::to).toList();
    }
}
