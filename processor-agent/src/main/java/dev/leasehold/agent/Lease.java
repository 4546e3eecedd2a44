package dev.leasehold.agent;

import dev.leasehold.core.model.WorkStatus;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * An agent's exclusive, time-limited right to one partition. Once ended, a lease never becomes valid again; regaining
 * the partition gives a new lease with a larger token. Every method may be called from any thread.
 */
public interface Lease {
    /** The partition's number, from 0. */
    int partition();

    /** The partition's name in a group of named partitions; otherwise its number as text. */
    String name();

    /** A number larger than that of every earlier lease on this partition, and below 2^53. */
    long fencingToken();

    /** Whether nobody else can hold the partition at this instant. Costs one clock read. */
    boolean isValid();

    /** Whether the lease is valid and has not been asked to hand over. */
    boolean keepWorking();

    /**
     * Sleeps, but wakes as soon as the work should stop. Use it between polls, so that a handoff need not wait.
     *
     * @return {@link #keepWorking()} at the end of the pause
     */
    boolean pause(Duration duration) throws InterruptedException;

    /** The position most recently stored for this partition, by this lease or an earlier one. */
    Optional<String> lastCheckpoint();

    /**
     * Stores a position for the next owner to start from. It does not block; of several waiting positions only the
     * latest is written. A planned handoff stores the last position before the next owner starts, whether or not you
     * wait for it.
     *
     * @return completes once this position or a later one is stored, never on the thread that renews leases; fails
     *     with {@link LeaseLostException} once the lease is gone, in which case the position may or may not be stored
     * @throws IllegalArgumentException if the position is longer than 4 KiB in UTF-8
     */
    CompletableFuture<Void> checkpoint(String position);

    /**
     * Tells operators how the work is going; {@code group describe} shows it. Each change costs a write unless it
     * travels with a checkpoint, so report only now and then.
     */
    void report(WorkStatus status);

    /**
     * Gives the partition up in an orderly way, as in a planned move, and returns at once. It goes to another agent if
     * one may take it; otherwise it comes back to this agent after a second, under a new lease.
     */
    void release();
}
