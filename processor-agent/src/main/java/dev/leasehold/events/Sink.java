package dev.leasehold.events;

import dev.leasehold.agent.Lease;
import dev.leasehold.source.Event;
import dev.leasehold.source.Position;
import java.util.Collections;
import java.util.List;
import java.util.function.IntConsumer;

/** Where one lease's events go. */
interface Sink {
    /** Whether the sink keeps the position itself. */
    default boolean keepsPosition() {
        return false;
    }

    /** Where to read from, given where the group's checkpoint says. Called first, and again after every failure. */
    default Position resume(Checkpoint checkpoint) throws Exception {
        return checkpoint.position();
    }

    /**
     * Delivers events, of which there may be none.
     *
     * @param next the position after them
     * @param done told how many are done, if they are done one by one
     * @return false if it stopped early, because the lease is ending
     */
    boolean deliver(List<Event> events, Position next, IntConsumer done) throws Exception;

    /** Whether a failure can only be the first unfinished event's. */
    default boolean deliversSingly() {
        return false;
    }

    record PerEvent(EventHandler handler, PartitionContext partition) implements Sink {
        @Override
        public boolean deliver(List<Event> events, Position next, IntConsumer done) throws Exception {
            Lease lease = partition.lease();
            for (int i = 0; i < events.size(); i++) {
                if (!lease.keepWorking()) {
                    return false;
                }
                handler.handle(events.get(i), partition);
                done.accept(i + 1);
            }
            return true;
        }

        @Override
        public boolean deliversSingly() {
            return true;
        }
    }

    record PerBatch(BatchHandler handler, PartitionContext partition) implements Sink {
        @Override
        public boolean deliver(List<Event> events, Position next, IntConsumer done) throws Exception {
            if (!events.isEmpty()) {
                handler.handle(Collections.unmodifiableList(events), partition);
            }
            return true;
        }
    }
}
