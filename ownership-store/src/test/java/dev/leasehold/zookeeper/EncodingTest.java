package dev.leasehold.zookeeper;

import static org.assertj.core.api.Assertions.assertThat;

import dev.leasehold.core.model.Cause;
import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.model.Limits;
import dev.leasehold.core.model.MemberState;
import dev.leasehold.core.model.PartitionSet;
import dev.leasehold.core.model.Pin;
import dev.leasehold.core.model.Profile;
import dev.leasehold.core.model.Settings;
import dev.leasehold.core.plan.Assignment;
import dev.leasehold.core.plan.HistoryEntry;
import dev.leasehold.core.plan.Member;
import dev.leasehold.core.plan.Plan;
import dev.leasehold.core.plan.Planner;
import dev.leasehold.core.store.Key;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EncodingTest {
    @Test
    void aPlanAndItsHistoryEntryComeBackAsWritten() {
        Settings settings = Settings.numbered(300)
                .withActive(PartitionSet.first(300).minus(PartitionSet.of(7)))
                .withPaused(PartitionSet.of(2, 299))
                .withPins(Map.of(5, new Pin("b", true)))
                .withDrained(Set.of("c"))
                .withFrozen(true)
                .withDelays(Duration.ofSeconds(3), Duration.ofMillis(4))
                .withAttributes(Map.of("stream", "événements"));
        Plan before = Plan.initial(settings);
        Plan after = Planner.plan(
                before,
                Planner.Input.of(before)
                        .with(List.of(
                                member(1, new Profile("a", 3, 200, 0, "v2", true)),
                                member(2, Profile.of("b")).as(Member.Presence.LEAVING))));
        HistoryEntry entry = HistoryEntry.of(before, after, "a", List.of(), Set.of());
        MemberState state = new MemberState(Profile.of("a"), "høst:80", List.of(1, 99_999));

        assertThat(roundTrip(Key.PLAN, after)).isEqualTo(after);
        assertThat(roundTrip(new Key.History(1), entry)).isEqualTo(entry);
        assertThat(roundTrip(new Key.OfMember(after.members().get(0).incarnation()), state))
                .isEqualTo(state);
    }

    @Test
    void anOrdinaryPlanGrowsWithAgentsRatherThanPartitions() {
        Plan empty = Plan.initial(Settings.numbered(Limits.PARTITIONS));
        List<Member> members = IntStream.range(0, 200)
                .mapToObj(n -> member(n, Profile.of("worker-" + n)))
                .toList();

        assertThat(Encoder.encode(Planner.plan(empty, Planner.Input.of(empty).with(members))))
                .hasSizeLessThan(10_000);
    }

    @Test
    void theMostFragmentedPlanWithTheLongestNamesFitsInATransaction() {
        List<Member> members = IntStream.range(0, Limits.AGENTS)
                .mapToObj(n ->
                        member(n, new Profile("%0128d".formatted(n), 1, Limits.PARTITIONS, 0, "r".repeat(64), false)))
                .toList();
        Cause[] causes = new Cause[Limits.PARTITIONS];
        Arrays.fill(causes, Cause.REBALANCED);
        Assignment scattered = new Assignment(
                IntStream.rangeClosed(1, Limits.PARTITIONS).toArray(),
                IntStream.range(0, Limits.PARTITIONS)
                        .map(n -> n % Limits.AGENTS)
                        .toArray(),
                causes);
        Map<Integer, Pin> pins = IntStream.range(0, Limits.PINS)
                .boxed()
                .collect(Collectors.toMap(n -> n, n -> new Pin(members.get(n).id(), false)));
        Plan plan = new Plan(1, Settings.numbered(Limits.PARTITIONS).withPins(pins), members, false, scattered);
        HistoryEntry entry = HistoryEntry.of(Plan.initial(plan.settings()), plan, "a", List.of(), Set.of());

        assertThat(Encoder.encode(plan).length + Encoder.encode(entry).length).isLessThan(990_000);
    }

    private static Member member(int sequence, Profile profile) {
        return new Member(new Incarnation(sequence, 10_000, -sequence), profile, Member.Presence.PRESENT);
    }

    private static Object roundTrip(Key<?> key, Object value) {
        return Decoder.decode(key, "/path", Encoder.encode(value));
    }
}
