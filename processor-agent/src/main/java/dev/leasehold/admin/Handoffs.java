package dev.leasehold.admin;

import dev.leasehold.admin.internal.OpenGroup;
import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.model.MemberState;
import dev.leasehold.core.model.PartitionRecord;
import dev.leasehold.core.model.PartitionSet;
import dev.leasehold.core.plan.Member;
import dev.leasehold.core.plan.Move;
import dev.leasehold.core.plan.Plan;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Stored;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Follows ownership on its way to the plan. A record that has arrived is read again only if the plan moves it. */
final class Handoffs {
    private final OpenGroup group;
    private final BitSet pending = new BitSet();
    private @Nullable Plan followed;

    Handoffs(OpenGroup group) {
        this.group = group;
    }

    /** How many partitions are still to be released or claimed. */
    int remaining() {
        Plan plan = group.plan().value();
        if (followed == null) {
            pending.set(0, plan.settings().records());
        } else {
            Move.between(followed, plan).forEach(move -> pending.set(move.first(), move.last() + 1));
        }
        followed = plan;
        Map<Integer, Incarnation> owners = new HashMap<>();
        group.readRecords(PartitionSet.copyOf(pending), (number, record) -> {
            PartitionRecord.Owner owner = record.value().owner();
            if (owner != null) {
                owners.put(number, owner.incarnation());
            }
        });
        // Read after the records, so that an owner that has just joined is not taken for gone.
        long now = group.nowMillis();
        Map<Key.OfMember, Stored<MemberState>> members = group.members();
        if (members.isEmpty()) {
            return 0; // Whatever the plan says: the last agents to leave may not have managed one without themselves.
        }
        owners.values().retainAll(OpenGroup.renewing(members, now));
        PartitionSet.copyOf(pending).stream().forEach(number -> {
            Member target = plan.targetOf(number);
            Incarnation wanted =
                    target == null || target.presence() != Member.Presence.PRESENT ? null : target.incarnation();
            pending.set(number, !Objects.equals(wanted, owners.get(number)));
        });
        return pending.cardinality();
    }
}
