package dev.leasehold.core.protocol;

import java.util.concurrent.atomic.AtomicLong;

/**
 * An unbroken run of renewals, shared by all the leases claimed during it.
 *
 * <p>Deadline and lapse are one atomic value: whoever first sees the deadline passed latches it, so a renewal that is
 * acknowledged late cannot revive a lease that anyone has seen invalid.
 */
final class Tenure {
    private static final long LAPSED = Long.MIN_VALUE;

    private final AtomicLong deadline;

    Tenure(long deadline) {
        this.deadline = new AtomicLong(deadline);
    }

    boolean isValidAt(long now) {
        while (true) {
            long seen = deadline.get();
            if (now < seen) {
                return true;
            }
            if (seen == LAPSED || deadline.compareAndSet(seen, LAPSED)) {
                return false;
            }
        }
    }

    /** Moves the deadline, unless it has passed. */
    void extend(long now, long until) {
        deadline.updateAndGet(seen -> now < seen ? Math.max(seen, until) : LAPSED);
    }

    void end() {
        deadline.set(LAPSED);
    }

    long deadline() {
        return deadline.get();
    }
}
