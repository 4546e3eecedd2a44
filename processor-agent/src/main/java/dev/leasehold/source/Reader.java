package dev.leasehold.source;

import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Reads any number of a stream's partitions. One thread uses it; only {@link #wake} may come from another. */
public interface Reader extends AutoCloseable {
    /**
     * Reads the events that follow these positions. Partitions with nothing new are left out of the answer, and over
     * several calls every partition gets its turn. Where events are missing after a position, the answer is a gap or
     * nothing, never the events beyond. At the end of a sealed partition it is {@link Fetch.End}.
     *
     * @param from complete positions, from this source's bounds, events or batches
     * @param eventsPerPartition how many events of one partition are wanted; a store may deliver in units of its own
     * @param maxBytes roughly the most memory that the answer may take
     * @param wait the longest time to wait if there is nothing; an empty answer may come sooner
     */
    List<Fetch> read(Map<Integer, Position> from, int eventsPerPartition, long maxBytes, Duration wait)
            throws InterruptedException;

    /** Ends the wait of the current or the next read. Does not block. */
    void wake();

    @Override
    void close();
}
