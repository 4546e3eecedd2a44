package dev.leasehold.admin;

import org.jspecify.annotations.Nullable;

/**
 * One member of a group.
 *
 * @param owned how many partitions it holds
 * @param planned how many the plan gives it
 * @param renewedMillisAgo the time since its last renewal
 * @param idleReason why it holds nothing, or null if it holds something
 */
public record AgentDescription(
        String id,
        State state,
        int owned,
        int planned,
        @Nullable String address,
        int weight,
        int maxPartitions,
        int tier,
        @Nullable String revision,
        long leaseMillis,
        long renewedMillisAgo,
        boolean drained,
        @Nullable String idleReason) {

    /** What a member is doing. */
    public enum State {
        /** Not in the plan yet. */
        JOINING,
        ACTIVE,
        /** An older agent has the same id. */
        STANDBY,
        LEAVING,
        /** It has not renewed for its lease duration, so it holds nothing. */
        SILENT
    }
}
