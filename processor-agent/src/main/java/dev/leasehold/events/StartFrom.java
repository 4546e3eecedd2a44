package dev.leasehold.events;

/** Where a new group begins. Partitions that are added to the stream later are always read from their start. */
public enum StartFrom {
    /** The oldest event that the stream still has. */
    EARLIEST,
    /** Each partition's end at the moment when it first gets an owner. */
    LATEST
}
