package dev.leasehold.source;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One partitioned stream of events in some store. Implementations are thread-safe, connect on first use, reconnect by
 * themselves, report failures as {@link SourceException}, and keep credentials out of all text that they return.
 */
public interface Source extends AutoCloseable {
    /** The kind of store, such as {@code redis}. */
    String kind();

    /** The stream's name. */
    String stream();

    /**
     * Creates the stream. Does nothing if it exists with this many partitions, or has been {@linkplain #resize resized},
     * so an application can call it at every start. Otherwise fails if it has another number.
     */
    void create(int partitions);

    /** The stream as it is now. Fails if it does not exist. */
    Layout layout();

    /** The layout that {@link #resize} would leave. It changes nothing, and fails if a resize would be refused. */
    default Layout planResize(int partitions) {
        throw new SourceException("a stream in " + kind() + " cannot be resized");
    }

    /**
     * Changes the partition count while producers and consumers run: in one atomic step, seals the current generation
     * and opens one of this size. Does nothing if that is the count already, so it can be repeated after any failure.
     * Each group then moves on by itself; {@link GroupLag} shows how far it has to go.
     *
     * @return the layout afterwards
     */
    default Layout resize(int partitions) {
        return planResize(partitions);
    }

    /**
     * Appends events, keeping their order within each partition, and returns once the store has them. Applications use
     * a {@code Router}, which chooses the partitions.
     *
     * @return false, having appended nothing, if {@code generation} is no longer the stream's current one
     */
    boolean append(Generation generation, List<Routed> events);

    /** Where each of these partitions starts and ends. */
    Map<Integer, Bounds> bounds(Collection<Integer> partitions);

    /** The complete position that follows the partition's first {@code offset} events. It must be within bounds. */
    default Position locate(int partition, long offset) {
        return bounds(partition).end().at(offset);
    }

    /** The position just before the partition's first event that is newer than a time, or else its end. */
    default Position locate(int partition, Instant time) {
        return Scan.toFirst(this, partition, event -> event.timestamp().isAfter(time));
    }

    /** Where one partition starts and ends. */
    default Bounds bounds(int partition) {
        return requireNonNull(bounds(List.of(partition)).get(partition));
    }

    /** Opens a reader. Its connections do not grow in number with the partitions that it reads. */
    Reader openReader();

    /** The record of who reads this stream, unless the store expires events by rules of its own. */
    default Optional<Retention> retention() {
        return Optional.empty();
    }

    @Override
    void close();
}
