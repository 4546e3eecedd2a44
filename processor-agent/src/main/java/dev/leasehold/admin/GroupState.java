package dev.leasehold.admin;

/** A group's condition at a glance. */
public enum GroupState {
    /** It has no agents. */
    EMPTY,
    /** Ownership is on its way to the plan, or the plan to the members. */
    REBALANCING,
    /** Every partition that is not paused is owned as planned, by an agent that is renewing. */
    STABLE,
    /** An agent has gone silent, or a partition that should be worked is stalled, or has no agent or no record. */
    DEGRADED
}
