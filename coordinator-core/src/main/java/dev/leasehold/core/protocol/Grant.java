package dev.leasehold.core.protocol;

import dev.leasehold.core.model.PartitionRecord;

/** A lease as the core sees it. Any thread may read it, with the time from the clock that drives the machine. */
public final class Grant {
    private final int partition;
    private final PartitionRecord claimed;
    private final Tenure tenure;
    private volatile boolean stopping;
    private volatile boolean ended;

    Grant(int partition, PartitionRecord claimed, Tenure tenure) {
        this.partition = partition;
        this.claimed = claimed;
        this.tenure = tenure;
    }

    public int partition() {
        return partition;
    }

    /** The record as the claim wrote it, with the token and the checkpoint to start from. */
    public PartitionRecord claimed() {
        return claimed;
    }

    public boolean isValidAt(long now) {
        return !ended && tenure.isValidAt(now);
    }

    /** Whether the work has been asked to hand over. */
    public boolean isStopping() {
        return stopping;
    }

    void stop() {
        stopping = true;
    }

    /** Makes the lease invalid for good. Only the machine calls this, unless the machine itself has broken down. */
    public void end() {
        ended = true;
    }

    @Override
    public String toString() {
        return "partition " + partition + " token " + claimed.token();
    }
}
