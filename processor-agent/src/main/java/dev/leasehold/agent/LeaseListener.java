package dev.leasehold.agent;

/**
 * Hears of an agent's leases, without a thread for each.
 *
 * <p><b>Threads.</b> Calls come from the agent's callback pool, never from the thread that renews leases. Calls for
 * one partition never overlap, also across leases; calls for different partitions may. The pool grows while callbacks
 * block, so a slow one holds up no other partition.
 *
 * <p><b>Order.</b> {@link #onAcquired} is followed by {@link #onReleasing} or {@link #onLost}, or by both in that
 * order if the lease ends before {@code onReleasing} has returned.
 *
 * <p><b>Exceptions.</b> A callback that throws, an {@link Error} included, is logged, shown in the agent's status and
 * called again after a growing pause, five times in all. If {@code onAcquired} never succeeds, the lease is {@linkplain
 * Lease#release released}; if one of the others never does, the partition moves on regardless.
 */
public interface LeaseListener {
    /** The partition is yours: start its work elsewhere and return. */
    void onAcquired(Lease lease);

    /**
     * A planned end: stop the work and store its last checkpoint. The lease stays valid until this returns, or until
     * the handoff timeout, which ends the lease and interrupts the call.
     */
    default void onReleasing(Lease lease) {}

    /** An unplanned end: the lease is already invalid, and another agent may be working on the partition. */
    default void onLost(Lease lease) {}
}
