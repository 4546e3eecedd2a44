package dev.leasehold.events;

import dev.leasehold.source.Event;

/** Handles events one at a time. Calls for one partition never overlap; calls for different partitions do. */
@FunctionalInterface
public interface EventHandler {
    /** If this throws, the event is delivered again, and nothing after it in its partition until then. */
    void handle(Event event, PartitionContext partition) throws Exception;
}
