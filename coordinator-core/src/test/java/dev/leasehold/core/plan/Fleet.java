package dev.leasehold.core.plan;

import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.model.PartitionSet;
import dev.leasehold.core.model.Profile;
import dev.leasehold.core.model.Settings;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A plan and the changes that agents and operators make to it, with no store. */
final class Fleet {
    Plan plan;
    int moves;
    private int sequence;

    Fleet(Settings settings) {
        plan = Plan.initial(settings);
    }

    static Profile profile(String id, int weight, int most, int tier, String revision) {
        return new Profile(id, weight, most, tier, revision, false);
    }

    Member member(Profile profile) {
        return new Member(new Incarnation(sequence++, 1_000, 0), profile, Member.Presence.PRESENT);
    }

    Planner.Input with(Profile... profiles) {
        List<Member> members = plan.living();
        Arrays.stream(profiles).map(this::member).forEach(members::add);
        return Planner.Input.of(plan).with(members);
    }

    Planner.Input without(String id) {
        List<Member> members = plan.living();
        members.removeIf(member -> member.id().equals(id));
        return Planner.Input.of(plan).with(members);
    }

    Planner.Input changing(UnaryOperator<Settings> change) {
        return Planner.Input.of(plan).with(change.apply(plan.settings()));
    }

    /** Both delays are over. */
    Planner.Input later() {
        Set<Incarnation> all = plan.members().stream().map(Member::incarnation).collect(Collectors.toSet());
        return new Planner.Input(plan.settings(), plan.living(), all, true, PartitionSet.EMPTY);
    }

    /** Returns how many partitions changed their target. */
    int apply(Planner.Input input) {
        Plan before = plan;
        plan = Planner.plan(before, input);
        int moved = (int) IntStream.range(0, plan.settings().records())
                .filter(partition -> !Objects.equals(idAt(before, partition), idAt(plan, partition)))
                .count();
        moves += moved;
        return moved;
    }

    int load(String id) {
        return load(plan, id);
    }

    static int load(Plan plan, String id) {
        return (int) IntStream.range(0, plan.settings().records())
                .filter(partition -> id.equals(idAt(plan, partition)))
                .count();
    }

    static String idAt(Plan plan, int partition) {
        Member target = plan.targetOf(partition);
        return target == null ? null : target.id();
    }
}
