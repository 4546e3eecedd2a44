package dev.leasehold.core.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.leasehold.core.model.Cause;
import dev.leasehold.core.model.Limits;
import dev.leasehold.core.model.PartitionSet;
import dev.leasehold.core.model.Pin;
import dev.leasehold.core.model.Profile;
import dev.leasehold.core.model.Settings;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Seeded walks through random fleets and operators' orders. A failure names its seed. */
class PlannerPropertyTest {
    private static final int SEEDS = Integer.getInteger("planner.seeds", 400);
    private static final int STEPS = 25;
    private static final List<String> IDS = List.of("a", "b", "c", "d", "e", "f", "g");

    private enum Variety {
        EQUAL,
        /** Weights, maximums, tiers, pins, drains and pauses. */
        CONSTRAINED,
        /** Also revisions, freezes, delays and handoffs. */
        EVERYTHING
    }

    private interface Property {
        void check(Plan before, Planner.Input input, Plan after);
    }

    @Test
    void equalAgentsDifferByAtMostOneAfterTheFewestMoves() {
        walk(Variety.EQUAL, (before, input, after) -> {
            List<Integer> loads = after.members().stream()
                    .map(member -> Fleet.load(after, member.id()))
                    .sorted()
                    .toList();
            assertThat(loads.isEmpty() ? 0 : loads.get(loads.size() - 1) - loads.get(0))
                    .isLessThanOrEqualTo(1);
            assertFairAndMinimal(before, after);
        });
    }

    @Test
    void weightsMaximumsTiersAndPinsAreMetWithTheFewestMoves() {
        walk(Variety.CONSTRAINED, (before, input, after) -> assertFairAndMinimal(before, after));
    }

    @Test
    void ordersHoldAndNothingIsLeftUnownedWhileThereIsRoom() {
        walk(Variety.EVERYTHING, (before, input, after) -> {
            Settings settings = after.settings();
            Reference reference = new Reference(settings, after.living());
            reference.pinned.forEach(
                    (partition, id) -> assertThat(Fleet.idAt(after, partition)).isEqualTo(id));
            settings.drained().forEach(id -> assertThat(Fleet.load(after, id)).isZero());
            after.members()
                    .forEach(member -> assertThat(Fleet.load(after, member.id()))
                            .isLessThanOrEqualTo(member.profile().maxPartitions()));
            boolean room = reference.workers.stream()
                    .anyMatch(worker -> Fleet.load(after, worker.id()) < worker.maxPartitions());
            for (int partition = 0; partition < settings.records(); partition++) {
                Member target = after.targetOf(partition);
                if (reference.wanted.contains(partition)) {
                    assertThat(target != null || !room)
                            .as("partition %s is owned", partition)
                            .isTrue();
                } else if (target != null) {
                    assertThat(target.presence()).isEqualTo(Member.Presence.AWAITED);
                    assertThat(settings.pins().get(partition)).isEqualTo(new Pin(target.id(), true));
                }
            }
        });
    }

    @Test
    void planningAgainChangesNothing() {
        walk(Variety.EVERYTHING, (before, input, after) -> {
            Plan again = Planner.plan(after, Planner.Input.of(after));
            assertThat(again.sameAs(after))
                    .as("%n%s%nbecomes%n%s", after, again)
                    .isTrue();
        });
    }

    @Test
    void theListedMovesLeadFromOnePlanToTheNext() {
        walk(Variety.EVERYTHING, (before, input, after) -> {
            String[] targets = new String[after.settings().records()];
            Arrays.setAll(targets, partition -> Fleet.idAt(before, partition));
            for (Move move : Move.between(before, Planner.plan(before, input))) {
                assertThat(Arrays.copyOfRange(targets, move.first(), move.last() + 1))
                        .containsOnly(move.from())
                        .doesNotContain(move.to());
                Arrays.fill(targets, move.first(), move.last() + 1, move.to());
            }
            assertThat(IntStream.range(0, targets.length)
                            .allMatch(partition -> Objects.equals(targets[partition], Fleet.idAt(after, partition))))
                    .isTrue();
        });
    }

    @Test
    void aFrozenGroupTakesNothingFromAWorkingAgentWhenMembersChange() {
        walk(Variety.EVERYTHING, (before, input, after) -> {
            if (after.settings().frozen()
                    && after.settings().equals(before.settings())
                    && input.handOffs().isEmpty()) {
                Set<String> stayed = before.living().stream()
                        .filter(after.living()::contains)
                        .map(Member::id)
                        .collect(Collectors.toSet());
                assertThat(Move.between(before, after))
                        .allMatch(move -> !stayed.contains(move.from()) || move.cause() == Cause.PINNED);
            }
        });
    }

    @Test
    void aRestartWithinTheGraceMovesNothingEvenUnderANewRevision() {
        for (int seed = 0; seed < SEEDS; seed++) {
            Random random = new Random(seed);
            Fleet fleet = new Fleet(Settings.numbered(1 + random.nextInt(40)));
            for (int step = 0; step < STEPS; step++) {
                fleet.apply(change(fleet, random, Variety.CONSTRAINED));
            }
            fleet.apply(fleet.changing(settings -> settings.withDelays(Duration.ofMinutes(1), Duration.ZERO)));
            for (Member member : fleet.plan.living()) {
                Profile old = member.profile();
                if (fleet.load(old.id()) > 0) {
                    int moved = fleet.apply(fleet.without(old.id()))
                            + fleet.apply(fleet.with(
                                    Fleet.profile(old.id(), old.weight(), old.maxPartitions(), old.tier(), "next")));
                    assertThat(moved)
                            .as("seed %s, restarting %s in %s", seed, old.id(), fleet.plan)
                            .isZero();
                }
            }
        }
    }

    private static void assertFairAndMinimal(Plan before, Plan after) {
        Reference reference = new Reference(after.settings(), after.members());
        for (Profile worker : reference.workers) {
            assertThat(Fleet.load(after, worker.id()))
                    .as("the load of %s", worker)
                    .isBetween(reference.floor(worker), reference.ceiling(worker));
        }
        reference.pinned.forEach(
                (partition, id) -> assertThat(Fleet.idAt(after, partition)).isEqualTo(id));
        List<Integer> owned = IntStream.range(0, after.settings().records())
                .filter(partition -> after.targetOf(partition) != null)
                .boxed()
                .toList();
        assertThat(owned).hasSize(reference.placed()).isSubsetOf(reference.wanted);
        assertThat(owned.stream()
                        .filter(partition -> Fleet.idAt(after, partition).equals(Fleet.idAt(before, partition)))
                        .count())
                .as("the partitions that stay")
                .isEqualTo(reference.mostKept(before));
    }

    private static void walk(Variety variety, Property property) {
        for (int seed = 0; seed < SEEDS; seed++) {
            Random random = new Random(seed);
            Fleet fleet = new Fleet(Settings.numbered(1 + random.nextInt(40)));
            for (int step = 0; step < STEPS; step++) {
                Plan before = fleet.plan;
                Planner.Input input = change(fleet, random, variety);
                fleet.apply(input);
                try {
                    property.check(before, input, fleet.plan);
                } catch (AssertionError e) {
                    throw new AssertionError(
                            "seed %s, step %s: %s%nfrom %s%nto %s"
                                    .formatted(seed, step, e.getMessage(), before, fleet.plan),
                            e);
                }
            }
        }
    }

    private static Planner.Input change(Fleet fleet, Random random, Variety variety) {
        String id = IDS.get(random.nextInt(IDS.size()));
        Settings settings = fleet.plan.settings();
        PartitionSet one = PartitionSet.of(random.nextInt(settings.records()));
        int kinds = switch (variety) {
            case EQUAL -> 5;
            case CONSTRAINED -> 9;
            case EVERYTHING -> 14;
        };
        return switch (random.nextInt(kinds)) {
            case 0 -> fleet.changing(old -> old.withActive(PartitionSet.first(1 + random.nextInt(40))));
            case 5, 6 -> {
                Map<Integer, Pin> pins = new HashMap<>(settings.pins());
                pins.compute(
                        one.end() - 1, (partition, pin) -> pin == null ? new Pin(id, random.nextInt(3) == 0) : null);
                yield fleet.changing(old -> old.withPins(pins));
            }
            case 7 -> fleet.changing(old -> old.withDrained(random.nextBoolean() ? Set.of() : Set.of(id)));
            case 8 ->
                fleet.changing(old -> old.withPaused(
                        random.nextBoolean() ? PartitionSet.EMPTY : old.paused().plus(one)));
            case 9 -> fleet.changing(old -> old.withFrozen(!old.frozen()));
            case 10 ->
                fleet.changing(old ->
                        old.withDelays(Duration.ofSeconds(random.nextInt(2)), Duration.ofSeconds(random.nextInt(2))));
            case 11 ->
                Planner.Input.of(fleet.plan)
                        .handingOff(
                                random.nextBoolean()
                                        ? one
                                        : PartitionSet.of(random.ints(5, 0, settings.records())
                                                .toArray()));
            case 12 -> fleet.later();
            default -> comingsAndGoings(fleet, random, variety);
        };
    }

    private static Planner.Input comingsAndGoings(Fleet fleet, Random random, Variety variety) {
        List<Member> members = fleet.plan.living();
        for (int left = 1 + random.nextInt(3); left > 0; left--) {
            String id = IDS.get(random.nextInt(IDS.size()));
            if (!members.removeIf(member -> member.id().equals(id))) {
                members.add(fleet.member(
                        variety == Variety.EQUAL
                                ? Profile.of(id)
                                : Fleet.profile(
                                        id,
                                        random.nextBoolean() ? 1 : 1 + random.nextInt(random.nextBoolean() ? 4 : 50),
                                        random.nextBoolean() ? Limits.PARTITIONS : 1 + random.nextInt(10),
                                        random.nextBoolean() ? 0 : random.nextInt(3),
                                        variety == Variety.EVERYTHING ? "r" + random.nextInt(2) : "")));
            }
        }
        return Planner.Input.of(fleet.plan).with(members);
    }
}
