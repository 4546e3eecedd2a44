package dev.leasehold.core.protocol;

import static java.util.Objects.requireNonNull;

import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.plan.Member;
import dev.leasehold.core.plan.Plan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Leaves the group. When the work ends at once, the releases, the retirement and the plan without this agent are sent
 * back to back, and the others claim from their first read. When it does not, a plan says that this agent is leaving,
 * so that each partition moves as soon as its own work has ended.
 */
final class Farewell {
    private static final long ANNOUNCE_AFTER = Turn.millis(20);
    /** After this long without the store, the others are left to evict. */
    private static final long GIVE_UP_AFTER = Turn.millis(3_000);
    /** When many close together, the survivors plan for those who lose the race. */
    private static final int MOST_PROPOSALS = 3;

    private final Turn turn;
    private final Exchange exchange;
    private final Membership membership;
    private final Planning planning;
    private final Holdings holdings;
    private final Leases leases;

    private @Nullable Incarnation departing;
    private long announceAt;
    private long workEndedAt = Turn.NEVER;
    private boolean retiring;
    private int proposalsLeft = MOST_PROPOSALS;

    Farewell(Turn turn, Exchange exchange, Membership membership, Planning planning, Holdings holdings, Leases leases) {
        this.turn = turn;
        this.exchange = exchange;
        this.membership = membership;
        this.planning = planning;
        this.holdings = holdings;
        this.leases = leases;
        announceAt = turn.now() + ANNOUNCE_AFTER;
    }

    /** Whether the work is slow to end, so that the agent must go on doing a member's duties. */
    boolean lingers() {
        return !retiring && turn.now() >= announceAt;
    }

    /** Returns whether it is over. */
    boolean advance() {
        if (leases.held() == 0) {
            workEndedAt = Math.min(workEndedAt, turn.now());
        }
        if (!retiring && holdings.isWoundUp()) {
            retiring = true;
            departing = membership.self();
            membership.retire();
            membership.advance();
        }
        if (retiring) {
            withdraw();
        } else if (turn.isDue(announceAt)) {
            announce();
        }
        return (membership.hasRetired() && !owesPlan() && !planning.isWriting()) || hasWaitedEnough();
    }

    /** Thousands of releases take a while, and a store that is working through them has not gone away. */
    private boolean hasWaitedEnough() {
        return workEndedAt != Turn.NEVER
                && turn.isDue(Math.min(
                        Math.max(workEndedAt, exchange.answeredAt()) + GIVE_UP_AFTER,
                        workEndedAt + 10 * GIVE_UP_AFTER));
    }

    private void announce() {
        Plan plan = planning.plan();
        if (plan == null || !planning.isReady()) {
            return;
        }
        List<Member> members = plan.living().stream()
                .map(member ->
                        member.incarnation().equals(membership.self()) ? member.as(Member.Presence.LEAVING) : member)
                .toList();
        if (!members.equals(plan.living())) {
            // When a whole fleet closes, trying again at once would be a storm of plans that all but one lose.
            planning.propose(members, stands -> announceAt = turn.now() + Turn.millis(2L * members.size()));
        }
    }

    /** Asked anew at each step, since another agent may be planning this one in just now. */
    private boolean owesPlan() {
        Plan plan = planning.plan();
        return proposalsLeft > 0 && plan != null && departing != null && plan.listsAsLiving(departing);
    }

    private void withdraw() {
        if (owesPlan() && planning.isReady()) {
            proposalsLeft--;
            List<Member> others = requireNonNull(planning.plan()).living();
            others.removeIf(member -> member.incarnation().equals(departing));
            planning.propose(others, stands -> {});
        }
    }
}
