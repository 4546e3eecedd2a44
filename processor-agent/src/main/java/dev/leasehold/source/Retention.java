package dev.leasehold.source;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;

/** The groups that read a stream and how far they have got, so that trimming never passes the slowest. */
public interface Retention {
    /** How long a new stream keeps events that every group has passed. */
    Duration DEFAULT_PERIOD = Duration.ofDays(7);

    /**
     * Notes that the group reads this stream and has stored these positions, which may be earlier than before. Until it
     * has a position in a partition, the group holds back all of that partition.
     */
    void record(String group, Map<Integer, Position> positions);

    /** Stops keeping events for a group, and returns whether it was known. */
    boolean forget(String group);

    /** Each group's offset in the partitions where it has one. */
    SortedMap<String, Map<Integer, Long>> groups();

    /** How old an event must be before it is trimmed. */
    Duration period();

    void setPeriod(Duration period);

    /**
     * Deletes the events of these partitions that every group has passed and that are older than the period. Deletes
     * nothing while the stream has no group.
     *
     * @return how many were deleted
     */
    long trim(Collection<Integer> partitions);

    /**
     * Removes the oldest sealed generations that {@link #trim} has emptied. Removes nothing while the stream has no
     * group. Their partitions keep their bounds, so a group that comes back can tell whether it had finished them.
     *
     * @return those that were removed
     */
    List<Generation> cleanUp();
}
