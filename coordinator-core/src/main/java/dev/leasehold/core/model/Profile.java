package dev.leasehold.core.model;

/**
 * What the planner needs to know of an agent.
 *
 * @param tier 0 works; a higher tier gets only what the lower ones cannot take
 * @param revision the deployed version, or empty
 * @param paced whether owners should keep a partition planned for this agent until it asks for it
 */
public record Profile(String id, int weight, int maxPartitions, int tier, String revision, boolean paced) {
    /** An agent with default capacity that claims its whole share at once. */
    public static Profile of(String id) {
        return new Profile(id, 1, Limits.PARTITIONS, 0, "", false);
    }
}
