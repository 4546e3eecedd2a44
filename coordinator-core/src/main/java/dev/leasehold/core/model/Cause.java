package dev.leasehold.core.model;

/** Why the plan has a partition where it has it. The order is part of the stored format: append only. */
public enum Cause {
    NEW("it was new"),
    REBALANCED("the shares were evened out"),
    AGENT_GONE("its agent went away"),
    DRAINED("its agent was drained"),
    PINNED("it was pinned"),
    RESUMED("it was resumed"),
    PLACED("an agent became available for it"),
    HANDED_OFF("a handoff was requested"),
    SWAPPED("it was exchanged for a partition that was handed off"),
    NO_AGENT("no agent can take work"),
    NO_ROOM("every agent is at its maximum"),
    PAUSED("it is paused"),
    PIN_WAITING("it is pinned strictly to an agent that cannot take it"),
    REMOVED("it was removed from the group"),
    BETTER_TIER("an agent of a better tier had room for it"),
    SEALED("the group is sealed"),
    STAND_IN("a handoff was requested, and only a standby could take it");

    private final String phrase;

    Cause(String phrase) {
        this.phrase = phrase;
    }

    /** Words that follow "because". */
    public String phrase() {
        return phrase;
    }
}
