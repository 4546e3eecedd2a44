package dev.leasehold.admin;

import org.jspecify.annotations.Nullable;

/**
 * One partition of a group.
 *
 * @param name null unless the group's partitions are named
 * @param owner the agent that holds it and is renewing, or null
 * @param target the agent that the plan gives it to, or null
 * @param fencingToken that of its latest lease
 * @param reason why it is where it is
 * @param lagEvents how many events wait, if its owner reports that
 * @param lagSeconds the age of the oldest of them
 * @param stalled whether its owner reports that the work cannot go on
 * @param error the last error that its owner reported
 * @param pinStrict whether it stays unowned while the agent that it is pinned to cannot take it
 * @param checkpointedAtMillis when the checkpoint last changed, since 1970 on ZooKeeper's clock
 */
public record PartitionDescription(
        int partition,
        @Nullable String name,
        @Nullable String owner,
        @Nullable String target,
        long fencingToken,
        @Nullable String checkpoint,
        String reason,
        @Nullable Long lagEvents,
        @Nullable Double lagSeconds,
        boolean stalled,
        @Nullable String error,
        boolean paused,
        @Nullable String pinnedTo,
        boolean pinStrict,
        @Nullable Long checkpointedAtMillis) {

    /** What operations call it: its name, or else its number. */
    public String label() {
        return name == null ? String.valueOf(partition) : name;
    }
}
