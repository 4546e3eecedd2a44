package dev.leasehold.events;

import dev.leasehold.source.Event;
import java.util.List;

/** Handles one or more consecutive events of a partition at a time. It is never kept waiting for a batch to fill. */
@FunctionalInterface
public interface BatchHandler {
    /** If this throws, all of the events are delivered again, perhaps with more that have arrived since. */
    void handle(List<Event> events, PartitionContext partition) throws Exception;
}
