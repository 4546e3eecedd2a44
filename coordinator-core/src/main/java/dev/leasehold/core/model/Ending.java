package dev.leasehold.core.model;

/** How a partition's previous lease ended. The order is part of the stored format: append only. */
public enum Ending {
    /** There was no previous lease. */
    NONE,
    RELEASED,
    /** The owner could not renew in time, and said so itself. */
    LAPSED,
    /** The owner's work outlasted the handoff timeout. */
    TIMED_OUT,
    /** The owner was no longer a member. */
    ABANDONED
}
