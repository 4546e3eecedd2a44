package dev.leasehold.admin;

import dev.leasehold.admin.internal.Phrases;
import dev.leasehold.core.model.Cause;
import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.model.PartitionSet;
import dev.leasehold.core.model.Profile;
import dev.leasehold.core.model.Settings;
import dev.leasehold.core.plan.Member;
import dev.leasehold.core.plan.Move;
import dev.leasehold.core.plan.Plan;
import dev.leasehold.core.plan.Planner;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Says in words why an agent holds nothing. */
final class Idleness {
    private final Plan plan;
    private final Map<Incarnation, Integer> planned;
    private final TreeMap<Integer, String> newestRevisions = new TreeMap<>();
    private final Set<Integer> tiersWithWork = new HashSet<>();
    private final List<String> awaited = new ArrayList<>();
    private final PartitionSet workable;
    private final boolean hasStandIn;
    private @Nullable Set<String> heldBack;

    /** {@code planned} has the members to whom the plan gives something. */
    Idleness(Plan plan, Map<Incarnation, Integer> planned) {
        this.plan = plan;
        this.planned = planned;
        workable = plan.settings().active().minus(plan.settings().paused());
        hasStandIn = IntStream.range(0, plan.assignment().runs())
                .anyMatch(run -> plan.assignment().cause(run) == Cause.STAND_IN);
        for (Member member : plan.members()) {
            if (member.presence() == Member.Presence.PRESENT
                    && !plan.settings().drained().contains(member.id())) {
                newestRevisions.put(member.profile().tier(), member.profile().revision());
            }
            if (planned.containsKey(member.incarnation())) {
                tiersWithWork.add(member.profile().tier());
                if (member.presence() != Member.Presence.PRESENT) {
                    awaited.add(member.id());
                }
            }
        }
    }

    String of(Incarnation incarnation, Profile profile, AgentDescription.State state) {
        return switch (state) {
            case JOINING -> "it is not in the plan yet";
            case STANDBY -> "an older agent has the same id; this one takes over when that ends";
            case LEAVING -> "it is closing";
            case SILENT -> "it has stopped renewing";
            case ACTIVE -> planned.containsKey(incarnation) ? "it has yet to claim its share" : withoutShare(profile);
        };
    }

    private String withoutShare(Profile profile) {
        Settings settings = plan.settings();
        if (settings.sealed()) {
            return Cause.SEALED.phrase();
        }
        if (settings.drained().contains(profile.id())) {
            return "it is drained";
        }
        if (workable.isEmpty()) {
            return settings.active().isEmpty() ? "the group has no partitions" : "every partition is paused";
        }
        if ((settings.frozen() || plan.settling()) && heldBack().contains(profile.id())) {
            return settings.frozen() ? "the group is frozen" : "its share waits for the settle delay";
        }
        if (!awaited.isEmpty()) {
            return "partitions are kept for the return of " + Phrases.some(awaited);
        }
        if (workable.stream().allMatch(settings.pins()::containsKey)) {
            return "every partition is pinned to another agent";
        }
        if (hasStandIn && tiersWithWork.stream().allMatch(tier -> tier > profile.tier())) {
            return "the work was handed to a standby; `partition release` moves it on";
        }
        if (!tiersWithWork.contains(profile.tier()) && tiersWithWork.stream().anyMatch(tier -> tier < profile.tier())) {
            return "it stands by in tier " + profile.tier() + ", and better tiers have room for everything";
        }
        if (!profile.revision().equals(newestRevisions.get(profile.tier()))) {
            return "its revision differs from the newest agent's, so it is about to be replaced";
        }
        return "there are too few partitions for its share to come to one";
    }

    /** The ids that would gain something if nothing were held back. */
    private Set<String> heldBack() {
        if (heldBack == null) {
            Planner.Input free = new Planner.Input(
                    plan.settings().withFrozen(false), plan.living(), Set.of(), true, PartitionSet.EMPTY);
            heldBack = Move.between(plan, Planner.plan(plan, free)).stream()
                    .map(Move::to)
                    .filter(Objects::nonNull)
                    .collect(Collectors.toSet());
        }
        return heldBack;
    }
}
