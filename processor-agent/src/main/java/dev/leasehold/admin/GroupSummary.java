package dev.leasehold.admin;

import org.jspecify.annotations.Nullable;

/**
 * A group in numbers.
 *
 * @param agents how many are renewing
 * @param owned how many partitions have a renewing owner
 */
public record GroupSummary(String name, GroupState state, int agents, int partitions, int owned) {
    /** Whether it is STABLE with exactly so many agents, or with any number for null; 0 asks for EMPTY. */
    public boolean isSettledWith(@Nullable Integer count) {
        if (count != null && count == 0) {
            return state == GroupState.EMPTY;
        }
        return state == GroupState.STABLE && (count == null || agents == count);
    }
}
