package dev.leasehold.core.plan;

import com.google.common.collect.Lists;
import dev.leasehold.core.model.Cause;
import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.model.PartitionSet;
import dev.leasehold.core.model.Settings;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Who should own what, together with the settings and members that it was computed from. Keeping all three in one
 * value makes every change a single compare-and-set, and lets agents learn of each other from the plan alone. The plan
 * only directs: safety never depends on it.
 *
 * @param epoch grows by one with each plan, and numbers its history entry
 * @param members oldest first
 * @param settling whether moves for fairness are waiting for the settle delay
 */
public record Plan(long epoch, Settings settings, List<Member> members, boolean settling, Assignment assignment) {

    /** A new group's plan. */
    public static Plan initial(Settings settings) {
        Plan nothing = new Plan(-1, settings, List.of(), false, Assignment.EMPTY);
        return Planner.plan(nothing, Planner.Input.of(nothing));
    }

    public @Nullable Member targetOf(int partition) {
        int run = assignment.runOf(partition);
        return run == assignment.runs() || assignment.seat(run) == Assignment.NOBODY
                ? null
                : members.get(assignment.seat(run));
    }

    public Cause causeOf(int partition) {
        int run = assignment.runOf(partition);
        return run == assignment.runs() ? Cause.REMOVED : assignment.cause(run);
    }

    /** The member's place in {@link #members}, or -1. */
    public int seatOf(@Nullable Incarnation incarnation) {
        return incarnation == null
                ? -1
                : Math.max(-1, Collections.binarySearch(Lists.transform(members, Member::incarnation), incarnation));
    }

    /** The sequence number after its youngest member's. */
    public int nextSequence() {
        return members.isEmpty()
                ? 0
                : members.get(members.size() - 1).incarnation().sequence() + 1;
    }

    public boolean listsAsLiving(Incarnation incarnation) {
        int seat = seatOf(incarnation);
        return seat >= 0 && members.get(seat).presence() != Member.Presence.AWAITED;
    }

    public PartitionSet shareOf(@Nullable Incarnation incarnation) {
        BitSet share = new BitSet();
        int seat = seatOf(incarnation);
        for (int run = 0; seat >= 0 && run < assignment.runs(); run++) {
            if (assignment.seat(run) == seat) {
                share.set(assignment.start(run), assignment.end(run));
            }
        }
        return PartitionSet.copyOf(share);
    }

    /** The members that are still in the store, as far as the plan knows. */
    public List<Member> living() {
        List<Member> living = new ArrayList<>(members);
        living.removeIf(member -> member.presence() == Member.Presence.AWAITED);
        return living;
    }

    /** Whether an older incarnation of the member's id is present, and has the id's share. */
    public boolean standsBy(Member member) {
        for (Member other : members) {
            if (other.presence() == Member.Presence.PRESENT && other.id().equals(member.id())) {
                return other.incarnation().compareTo(member.incarnation()) < 0;
            }
        }
        return false;
    }

    /** Whether the two differ in nothing but their epoch. */
    public boolean sameAs(Plan other) {
        return equals(new Plan(epoch, other.settings, other.members, other.settling, other.assignment));
    }
}
