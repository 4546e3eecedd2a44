package dev.leasehold.events;

import dev.leasehold.agent.Lease;
import dev.leasehold.source.Event;
import java.util.concurrent.CompletableFuture;

/** The partition that a handler is working on, for the length of one lease. */
public interface PartitionContext {
    /** For its fencing token, and to notice a handoff during long work. Store positions with {@link #checkpoint}. */
    Lease lease();

    /**
     * Notes that this event and all before it are done with. It does not block.
     *
     * @return completes once the position is stored
     * @throws IllegalStateException unless the processor was built with manual checkpoints
     */
    CompletableFuture<Void> checkpoint(Event event);
}
