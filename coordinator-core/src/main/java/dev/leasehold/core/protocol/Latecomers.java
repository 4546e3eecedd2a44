package dev.leasehold.core.protocol;

import dev.leasehold.core.plan.Plan;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Op;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a new agent from claiming under a plan that a later join has already outdated, since those partitions would
 * move again at once. So the wait for quiet can be short: it goes on while the plan is spread and the records are read.
 */
final class Latecomers {
    /** However many more come, a new agent claims this long after it was first planned in; longer in a large group. */
    private static final long LONGEST_WAIT = Turn.millis(100);

    private final Turn turn;
    private long until = Turn.NEVER;
    private int plannedJoins;
    private boolean outdated;

    Latecomers(Turn turn) {
        this.turn = turn;
    }

    /** Takes a plan that includes this agent. */
    void follow(Plan plan) {
        until = Math.min(until, turn.now() + LONGEST_WAIT + 4 * Turnover.stakes(plan));
        if (plan.nextSequence() > plannedJoins) {
            plannedJoins = plan.nextSequence();
            outdated = false;
        }
    }

    /** A step that fails if anyone has joined since the plan, or null once this agent is no longer new. */
    Op.@Nullable Check check() {
        return until != Turn.NEVER && turn.now() < until ? new Op.Check(Key.Folder.MEMBERS, plannedJoins) : null;
    }

    void claimed() {
        until = Long.MIN_VALUE;
    }

    void failed(Op check) {
        outdated |= check.equals(check());
    }

    /** Whether claims must wait for the next plan. */
    boolean areAwaited() {
        return outdated && !turn.isDue(until);
    }
}
