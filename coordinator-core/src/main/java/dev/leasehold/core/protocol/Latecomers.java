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
    private final Turn turn;
    /** However many more come, a new agent claims this long after it was first planned in. */
    private final long longestWait;

    private long until = Turn.NEVER;
    private int plannedJoins;
    private boolean outdated;

    Latecomers(Turn turn, AgentConfig config) {
        this.turn = turn;
        longestWait = config.leaseNanos() / 10;
    }

    /** Takes a plan that includes this agent. */
    void follow(Plan plan) {
        until = Math.min(until, turn.now() + longestWait);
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
