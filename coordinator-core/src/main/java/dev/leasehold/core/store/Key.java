package dev.leasehold.core.store;

import dev.leasehold.core.model.GroupHeader;
import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.model.MemberState;
import dev.leasehold.core.model.PartitionRecord;
import dev.leasehold.core.plan.HistoryEntry;
import dev.leasehold.core.plan.Plan;

/** The place of a value of type {@code V} within a group. */
public sealed interface Key<V> {
    Key<GroupHeader> HEADER = new Header();
    Key<Plan> PLAN = new CurrentPlan();

    /** The value of keys that only exist, or are only touched. */
    enum Mark {
        MARK
    }

    /** Shared by all generations. */
    record Header() implements Key<GroupHeader> {}

    record CurrentPlan() implements Key<Plan> {}

    record OfMember(Incarnation incarnation) implements Key<MemberState> {}

    /** Proof that all the incarnation's leases have ended. */
    record Tombstone(Incarnation incarnation) implements Key<Mark> {}

    record Partition(int number) implements Key<PartitionRecord> {}

    record History(long epoch) implements Key<HistoryEntry> {}

    /** Touched to wake an agent that waits for a release. Agents share a fixed set, so a bell is never missing. */
    record Bell(int number) implements Key<Mark> {
        public static final int COUNT = 32;

        public static Bell of(Incarnation waiting) {
            return new Bell(Math.floorMod(waiting.sequence(), COUNT));
        }
    }

    /** Touched to learn the time on the store's clock. */
    record Clock() implements Key<Mark> {}

    /** The autoscaler's latest decision, in a form of its own. Agents never read it. */
    record Scaling() implements Key<String> {}

    /** Can be listed, and deleted only when empty. */
    enum Folder implements Key<Mark> {
        MEMBERS,
        TOMBSTONES
    }
}
