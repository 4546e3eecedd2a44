package dev.leasehold.agent;

/** Something needed a valid lease, and the lease had ended. */
public final class LeaseLostException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public LeaseLostException(Lease lease) {
        super("the lease on partition " + lease.name() + " with token " + lease.fencingToken() + " has ended");
    }
}
