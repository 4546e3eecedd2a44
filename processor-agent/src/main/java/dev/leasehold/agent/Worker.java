package dev.leasehold.agent;

/**
 * The work on one partition, run on a thread of its own for as long as the lease lasts.
 *
 * <p><b>Ending.</b> Return when {@link Lease#keepWorking()} turns false. In a planned move the lease stays valid until
 * you return, so finish up and store a last checkpoint. The thread is interrupted at once if the lease is lost, and in
 * a planned move if it has not returned within {@linkplain Agent.Builder#interruptAfter a second}.
 *
 * <p><b>Exceptions.</b> A worker that throws, an {@link Error} included, is logged, shown in the agent's status and
 * started again after a growing pause; after five failures in a row the lease is {@linkplain Lease#release released}.
 * One that returns while it should still be working is started again too.
 */
@FunctionalInterface
public interface Worker {
    void work(Lease lease) throws Exception;
}
