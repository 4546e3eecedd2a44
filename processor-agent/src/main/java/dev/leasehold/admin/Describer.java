package dev.leasehold.admin;

import com.google.common.base.Strings;
import dev.leasehold.admin.internal.OpenGroup;
import dev.leasehold.core.model.Cause;
import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.model.MemberState;
import dev.leasehold.core.model.PartitionRecord;
import dev.leasehold.core.model.Pin;
import dev.leasehold.core.model.Profile;
import dev.leasehold.core.model.WorkStatus;
import dev.leasehold.core.plan.Member;
import dev.leasehold.core.plan.Plan;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Stored;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns what is stored for a group into its description. */
final class Describer {
    private final Plan plan;
    private final Map<Key.OfMember, Stored<MemberState>> members;
    private final long nowMillis;
    private final Set<Incarnation> renewing;
    private final Map<Incarnation, Integer> owned = new HashMap<>();
    private final Map<Incarnation, Integer> planned = new HashMap<>();
    private final Reasons reasons = new Reasons();
    private boolean moving;
    private boolean degraded;

    private Describer(Plan plan, Map<Key.OfMember, Stored<MemberState>> members, long nowMillis) {
        this.plan = plan;
        this.members = members;
        this.nowMillis = nowMillis;
        renewing = OpenGroup.renewing(members, nowMillis);
    }

    /** The members are read after the records, so that an owner that has just joined is not taken for gone. */
    static GroupDescription describe(OpenGroup group) {
        Plan plan = group.plan().value();
        Map<Key.Partition, Stored<PartitionRecord>> records =
                group.records(plan.settings().active());
        long nowMillis = group.nowMillis();
        return new Describer(plan, group.members(), nowMillis)
                .describe(group.ref().name(), records);
    }

    private GroupDescription describe(String name, Map<Key.Partition, Stored<PartitionRecord>> records) {
        List<PartitionDescription> partitions = plan.settings().active().stream()
                .mapToObj(number -> partition(number, records.get(new Key.Partition(number))))
                .toList();
        List<AgentDescription> agents = new ArrayList<>();
        Idleness idleness = new Idleness(plan, planned);
        members.forEach((key, member) -> agents.add(agent(key.incarnation(), member, idleness)));
        List<String> awaited = plan.members().stream()
                .filter(member -> member.presence() == Member.Presence.AWAITED)
                .map(Member::id)
                .toList();
        return new GroupDescription(
                name,
                state(agents),
                plan.epoch(),
                GroupSettings.of(plan.settings()),
                plan.settling(),
                awaited,
                List.copyOf(agents),
                partitions);
    }

    private GroupState state(List<AgentDescription> agents) {
        if (agents.isEmpty()) {
            return GroupState.EMPTY;
        }
        boolean membersPlanned = plan.living().size() == members.size()
                && agents.stream()
                        .allMatch(agent -> agent.state() != AgentDescription.State.JOINING
                                && agent.state() != AgentDescription.State.LEAVING);
        if (renewing.size() < members.size() || (degraded && membersPlanned)) {
            return GroupState.DEGRADED;
        }
        return moving || plan.settling() || !membersPlanned ? GroupState.REBALANCING : GroupState.STABLE;
    }

    private PartitionDescription partition(int number, @Nullable Stored<PartitionRecord> stored) {
        PartitionRecord record = stored == null ? PartitionRecord.fresh(null, 0) : stored.value();
        PartitionRecord.Owner owner =
                record.owner() != null && renewing.contains(record.owner().incarnation()) ? record.owner() : null;
        Member target = plan.targetOf(number);
        Cause cause = plan.causeOf(number);
        if (owner != null) {
            owned.merge(owner.incarnation(), 1, Integer::sum);
        }
        if (target != null) {
            planned.merge(target.incarnation(), 1, Integer::sum);
        }
        moving |= !Objects.equals(
                owner == null ? null : owner.incarnation(), target == null ? null : target.incarnation());
        WorkStatus status = record.status();
        // A record keeps the report of an owner that has gone, of which only the error is still true.
        boolean stalled = owner != null && status.stalled();
        degraded |= stored == null || stalled || (target == null && cause != Cause.PAUSED);
        Pin pin = plan.settings().pins().get(number);
        return new PartitionDescription(
                number,
                record.name(),
                owner == null ? null : owner.id(),
                // The last agents to leave may not have managed a plan without themselves.
                target == null || (members.isEmpty() && target.presence() != Member.Presence.AWAITED)
                        ? null
                        : target.id(),
                record.token(),
                record.checkpoint(),
                stored == null
                        ? "its record is missing from ZooKeeper"
                        : reasons.of(record, owner != null, target, cause, pin),
                owner == null || status.lagEvents() < 0 ? null : status.lagEvents(),
                owner == null || status.lagMillis() < 0 ? null : status.lagMillis() / 1000.0,
                stalled,
                status.error(),
                plan.settings().paused().contains(number),
                pin == null ? null : pin.agent(),
                pin != null && pin.strict(),
                stored == null || record.checkpoint() == null ? null : record.checkpointedAt(stored.modifiedMillis()));
    }

    private AgentDescription agent(Incarnation incarnation, Stored<MemberState> stored, Idleness idleness) {
        Profile profile = stored.value().profile();
        AgentDescription.State state = stateOf(incarnation);
        return new AgentDescription(
                profile.id(),
                state,
                owned.getOrDefault(incarnation, 0),
                planned.getOrDefault(incarnation, 0),
                Strings.emptyToNull(stored.value().address()),
                profile.weight(),
                profile.maxPartitions(),
                profile.tier(),
                Strings.emptyToNull(profile.revision()),
                incarnation.leaseMillis(),
                Math.max(0, nowMillis - stored.modifiedMillis()),
                plan.settings().drained().contains(profile.id()),
                owned.containsKey(incarnation) ? null : idleness.of(incarnation, profile, state));
    }

    private AgentDescription.State stateOf(Incarnation incarnation) {
        if (!renewing.contains(incarnation)) {
            return AgentDescription.State.SILENT;
        }
        if (!plan.listsAsLiving(incarnation)) {
            return AgentDescription.State.JOINING;
        }
        Member member = plan.members().get(plan.seatOf(incarnation));
        if (member.presence() == Member.Presence.LEAVING) {
            return AgentDescription.State.LEAVING;
        }
        return plan.standsBy(member) ? AgentDescription.State.STANDBY : AgentDescription.State.ACTIVE;
    }
}
