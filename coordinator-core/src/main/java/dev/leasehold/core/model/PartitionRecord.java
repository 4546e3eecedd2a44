package dev.leasehold.core.model;

import org.jspecify.annotations.Nullable;

/**
 * Who owns a partition and how far its work has come. Every write to it is versioned, which is what fences a former
 * owner.
 *
 * @param name null in a group of numbered partitions
 * @param token the fencing token of the latest lease
 * @param cause why the plan sent the partition to its latest owner
 * @param previous the id of the last agent that owned it and no longer does
 * @param ending how that agent's lease ended
 * @param checkpointMillis when the checkpoint was stored, on the store's clock; 0 if by the record's latest write
 */
public record PartitionRecord(
        @Nullable String name,
        @Nullable Owner owner,
        long token,
        @Nullable String checkpoint,
        Cause cause,
        @Nullable String previous,
        Ending ending,
        WorkStatus status,
        long checkpointMillis) {

    /** A record whose checkpoint, if it has one, is new. */
    public PartitionRecord(
            @Nullable String name,
            @Nullable Owner owner,
            long token,
            @Nullable String checkpoint,
            Cause cause,
            @Nullable String previous,
            Ending ending,
            WorkStatus status) {
        this(name, owner, token, checkpoint, cause, previous, ending, status, 0);
    }

    /** The agent that a record names. */
    public record Owner(Incarnation incarnation, String id) {}

    public static PartitionRecord fresh(@Nullable String name, long tokenFloor) {
        return new PartitionRecord(name, null, tokenFloor, null, Cause.NEW, null, Ending.NONE, WorkStatus.UNKNOWN);
    }

    public boolean names(@Nullable Incarnation incarnation) {
        return owner != null && owner.incarnation().equals(incarnation);
    }

    /** The record with no owner; {@code how} the owner's lease ended, if it had one. */
    public PartitionRecord vacated(Ending how) {
        return owner == null
                ? this
                : new PartitionRecord(name, null, token, checkpoint, cause, owner.id(), how, status);
    }

    /** The record under a new lease, whose token is one higher. */
    public PartitionRecord claimedBy(Owner claimer, Cause why) {
        return new PartitionRecord(name, claimer, token + 1, checkpoint, why, previous, ending, WorkStatus.UNKNOWN);
    }

    /** When the checkpoint was stored, given when this record was. */
    public long checkpointedAt(long writtenMillis) {
        return checkpointMillis == 0 ? writtenMillis : checkpointMillis;
    }

    /** This record in place of one written at that time. An unchanged checkpoint keeps its age, with no clock read. */
    public PartitionRecord replacing(PartitionRecord earlier, long writtenMillis) {
        long at =
                checkpoint != null && checkpoint.equals(earlier.checkpoint) ? earlier.checkpointedAt(writtenMillis) : 0;
        return new PartitionRecord(name, owner, token, checkpoint, cause, previous, ending, status, at);
    }

    public PartitionRecord withProgress(@Nullable String checkpoint, WorkStatus status) {
        return new PartitionRecord(name, owner, token, checkpoint, cause, previous, ending, status);
    }
}
