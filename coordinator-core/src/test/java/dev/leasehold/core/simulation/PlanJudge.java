package dev.leasehold.core.simulation;

import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.model.Limits;
import dev.leasehold.core.model.PartitionRecord;
import dev.leasehold.core.model.Profile;
import dev.leasehold.core.model.Settings;
import dev.leasehold.core.plan.HistoryEntry;
import dev.leasehold.core.plan.Member;
import dev.leasehold.core.plan.Plan;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Op;
import dev.leasehold.core.store.Request;
import dev.leasehold.core.store.Stored;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/** Checks the promises about plans, with arithmetic of its own rather than the planner's. */
final class PlanJudge {
    final List<HistoryEntry> history = new ArrayList<>();

    private final World world;

    /** Indexed by epoch. */
    private final List<Plan> plans = new ArrayList<>();

    PlanJudge(World world, Plan initial) {
        this.world = world;
        plans.add(initial);
    }

    Plan latest() {
        return plans.get(plans.size() - 1);
    }

    void committed(Request.Write write) {
        if (!(write.ops().get(0) instanceof Op.Update<?> update && update.value() instanceof Plan after)) {
            return;
        }
        Plan before = latest();
        plans.add(after);
        Stored<HistoryEntry> stored = world.store.get(new Key.History(before.epoch() + 1));
        Promise.EXPLAINED.require(stored != null && after.epoch() == before.epoch() + 1, "%s has no history", after);
        HistoryEntry entry = stored.value();
        history.add(entry);
        long moved = partitions(after)
                .filter(partition -> !Objects.equals(idAt(before, partition), idAt(after, partition)))
                .count();
        Promise.EXPLAINED.require(
                !entry.reason().isBlank() && entry.moved() == moved, "%s does not explain %s moves", entry, moved);
        requireNobodyOverlooked(before, after);
        requireFairAndMinimal(before, after, entry.reason().contains("gave up"));
    }

    /** Whether any plan that the agent can have followed since the lease began has it elsewhere. */
    boolean tookAway(Work work) {
        return plans.stream()
                .skip(work.epochAtStart)
                .anyMatch(plan -> !targets(plan, work.partition(), work.incarnation()));
    }

    /** Whether some plan gave the partition to the record's owner, for the cause that the record states. */
    boolean gave(int partition, PartitionRecord claimed) {
        for (int epoch = plans.size() - 1; epoch >= 0; epoch--) {
            Plan plan = plans.get(epoch);
            if (targets(plan, partition, claimed.owner().incarnation()) && plan.causeOf(partition) == claimed.cause()) {
                return true;
            }
        }
        return false;
    }

    private void requireNobodyOverlooked(Plan before, Plan after) {
        for (Member member : before.living()) {
            Incarnation incarnation = member.incarnation();
            if (!after.listsAsLiving(incarnation) && world.store.get(new Key.OfMember(incarnation)) != null) {
                SimulatedAgent agent = world.agentOf(incarnation);
                boolean hasAnother = world.store.list(Key.Folder.MEMBERS).stream()
                        .anyMatch(other -> other.nonce() == agent.nonce && !other.equals(incarnation));
                Promise.UNDISTURBED.require(
                        agent.closing || agent.refusedAtStart || hasAnother,
                        "plan %s drops %s, a member",
                        after.epoch(),
                        agent);
            }
        }
    }

    private static void requireFairAndMinimal(Plan before, Plan after, boolean handsOff) {
        Settings settings = after.settings();
        Map<String, Integer> held = new HashMap<>();
        Map<String, Integer> given = new HashMap<>();
        Set<Profile> kinds = new HashSet<>();
        for (Member member : after.members()) {
            Profile profile = member.profile();
            if (member.presence() != Member.Presence.PRESENT
                    && !settings.restartGrace().isZero()) {
                return;
            }
            if (member.presence() == Member.Presence.PRESENT
                    && !settings.drained().contains(member.id())) {
                kinds.add(new Profile(
                        "", profile.weight(), profile.maxPartitions(), profile.tier(), profile.revision(), false));
                held.put(member.id(), 0);
                given.put(member.id(), 0);
            }
        }
        boolean equal = kinds.size() == 1 && kinds.iterator().next().maxPartitions() == Limits.PARTITIONS;
        if (!equal || !settings.pins().isEmpty() || settings.frozen() || settings.sealed() || after.settling()) {
            return;
        }
        int[] wanted = settings.active().minus(settings.paused()).stream().toArray();
        int kept = 0;
        for (int partition : wanted) {
            String target = idAt(after, partition);
            Promise.FAIR_AND_MINIMAL.require(given.containsKey(target), "partition %s goes to %s", partition, target);
            given.merge(target, 1, Integer::sum);
            held.computeIfPresent(idAt(before, partition), (id, count) -> count + 1);
            kept += target.equals(idAt(before, partition)) ? 1 : 0;
        }
        Promise.FAIR_AND_MINIMAL.require(
                Collections.max(given.values()) - Collections.min(given.values()) <= 1, "the shares are %s", given);
        int floor = wanted.length / held.size();
        long above = held.values().stream().filter(count -> count > floor).count();
        long keepable =
                held.values().stream().mapToInt(count -> Math.min(count, floor)).sum()
                        + Math.min(above, wanted.length % held.size());
        Promise.FAIR_AND_MINIMAL.require(
                handsOff || kept == keepable, "plan %s keeps %s in place, not %s", after.epoch(), kept, keepable);
    }

    private static IntStream partitions(Plan plan) {
        return IntStream.range(0, plan.settings().records());
    }

    private static boolean targets(Plan plan, int partition, Incarnation incarnation) {
        Member target = plan.targetOf(partition);
        return target != null && target.incarnation().equals(incarnation);
    }

    private static String idAt(Plan plan, int partition) {
        Member target = plan.targetOf(partition);
        return target == null ? null : target.id();
    }
}
