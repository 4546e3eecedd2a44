package dev.leasehold.core.simulation;

import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.model.PartitionRecord;
import dev.leasehold.core.plan.Member;
import dev.leasehold.core.plan.Plan;
import dev.leasehold.core.plan.Planner;
import dev.leasehold.core.protocol.Effect;
import dev.leasehold.core.protocol.Grant;
import dev.leasehold.core.store.Key;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Says whether a group has settled, and if not, what is amiss. */
final class Convergence {
    private Convergence() {}

    static Optional<String> obstacle(World world) {
        Plan plan = world.plans.latest();
        List<Incarnation> members = world.store.list(Key.Folder.MEMBERS);
        List<SimulatedAgent> running = world.running();
        if (members.size() != running.size()
                || !members.stream()
                        .map(world::agentOf)
                        .collect(Collectors.toSet())
                        .containsAll(running)) {
            return Optional.of("the store's members are not the running agents");
        }
        if (!plan.members().stream().map(Member::incarnation).toList().equals(members) || plan.settling()) {
            return Optional.of("the plan is not final for the store's members");
        }
        for (Member member : plan.members()) {
            SimulatedAgent agent = world.agentOf(member.incarnation());
            Effect.Phase expected = plan.standsBy(member) ? Effect.Phase.STANDBY : Effect.Phase.ACTIVE;
            if (agent.closing || agent.isStalledOrAboutTo() || agent.phase == null || agent.phase.phase() != expected) {
                return Optional.of(agent + " is not " + expected);
            }
            List<Integer> share =
                    plan.shareOf(member.incarnation()).stream().boxed().toList();
            if (!agent.partitions().equals(share)) {
                return Optional.of(agent + " holds " + agent.partitions() + " instead of " + share);
            }
            if (agent.works.size() != share.size()
                    || agent.works.keySet().stream().anyMatch(Grant::isStopping)) {
                return Optional.of(agent + " has leases to wind up");
            }
        }
        for (int partition = 0; partition < plan.settings().records(); partition++) {
            PartitionRecord record = world.judge.record(partition);
            if (plan.targetOf(partition) == null && members.stream().anyMatch(record::names)) {
                return Optional.of("partition " + partition + " names a member that does not hold it");
            }
        }
        return Optional.empty();
    }

    /** What must hold of a group that has settled and fallen quiet. */
    static void requireNothingLeftOver(World world) {
        Plan plan = world.plans.latest();
        Promise.FAIR_AND_MINIMAL.require(
                Planner.plan(plan, Planner.Input.of(plan)).sameAs(plan), "planning again would change %s", plan);
        for (SimulatedAgent agent : world.running()) {
            for (Work work : agent.works.values()) {
                String stored = world.judge.record(work.partition()).checkpoint();
                Promise.CHECKPOINTS_KEPT.require(
                        Position.parse(stored).equals(work.position), "%s never stored %s", work, work.position);
            }
        }
        for (Work work : world.judge.timedOut) {
            Promise.EXPLAINED.require(
                    !work.agent.isRunning()
                            || world.plans.history.stream()
                                    .anyMatch(entry -> entry.reason().contains("handoff timeout")
                                            && entry.partitions().contains(work.partition())),
                    "the history does not say that %s timed out",
                    work);
        }
    }
}
