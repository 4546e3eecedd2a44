package dev.leasehold.core.simulation;

import java.util.Locale;

/** The invariants, named for the promises that they check. */
enum Promise {
    /** A partition never has two valid leases, and a valid lease is the one that its record shows. */
    EXCLUSIVE,
    /** No lease of an incarnation is valid once its tombstone exists. */
    TOMBSTONE_PROVES_LAPSE,
    /** A lease that was seen invalid is never valid again. */
    NEVER_REVIVED,
    /** A record's token never falls, each claim raises it, and no two leases share one. */
    TOKENS_GROW,
    /** Only the record's present lease changes its checkpoint, and never backwards. */
    CHECKPOINTS_FENCED,
    /** An acknowledged position is stored, and a lease starts from the stored one. */
    CHECKPOINTS_KEPT,
    /** A release follows the end of the work and carries its last position; work gets its whole handoff timeout. */
    ORDERLY,
    /** Work is stopped only for a reason, and an agent that no fault touched loses nothing. */
    UNDISTURBED,
    /** Equal agents differ by at most one partition, reached with the fewest moves. */
    FAIR_AND_MINIMAL,
    /** An agent never holds more leases than its maximum, not even while it exchanges one for another. */
    WITHIN_MAXIMUM,
    /** Once faults end, the agents alone bring ownership in line with the plan, and then fall quiet. */
    SELF_HEALING,
    /** Each plan has a history entry with a reason, and each record says who had it and how that ended. */
    EXPLAINED,
    /** The machine keeps its side of the contract in {@code Effect}, and throws nothing. */
    WELL_BEHAVED;

    /** An invariant does not hold. */
    static final class Broken extends AssertionError {
        private static final long serialVersionUID = 1L;

        final Promise promise;

        Broken(Promise promise, String detail, Throwable cause) {
            super(promise + ": " + detail, cause);
            this.promise = promise;
        }
    }

    void require(boolean holds, String format, Object... arguments) {
        if (!holds) {
            throw new Broken(this, String.format(Locale.ROOT, format, arguments), null);
        }
    }
}
