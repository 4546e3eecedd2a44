package dev.leasehold.source;

import java.util.List;

/** What a read found in one partition. */
public sealed interface Fetch {
    /** What an event is taken to cost in memory beyond its own bytes. */
    int EVENT_OVERHEAD_BYTES = 256;

    int partition();

    /**
     * Events in order. There may be none, if only the position has advanced.
     *
     * @param next where to read on; later than the last event if the store has entries that are not events
     * @param bytes about how much memory the events take
     */
    record Batch(int partition, List<Event> events, Position next, long bytes) implements Fetch {}

    /**
     * What follows the position is gone, or the position belongs to another stream.
     *
     * @param resumeAt the target of {@code checkpoint set} that gets past it
     */
    record Gap(int partition, String description, String resumeAt) implements Fetch {
        /** A gap before the earliest event. */
        public Gap(int partition, String description) {
            this(partition, description, "earliest");
        }
    }

    /** A resize has sealed the partition, and no event follows the position or ever will. */
    record End(int partition) implements Fetch {}
}
