package dev.leasehold.events;

import dev.leasehold.source.Event;
import dev.leasehold.source.Fetch;
import dev.leasehold.source.Position;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One partition's prefetched events. The pump fills it and the partition's work empties it. */
final class Inbox {
    private final Prefetch prefetch;
    private final Deque<Fetch.Batch> waiting = new ArrayDeque<>();

    /** Of the waiting batches and the one being handled. */
    private long bytes;

    private @Nullable Position readFrom;
    private Fetch.@Nullable Gap gap;
    private boolean ended;

    Inbox(Prefetch prefetch) {
        this.prefetch = prefetch;
    }

    /** Begins to read, or begins again. */
    void open(Position from) {
        synchronized (this) {
            readFrom = from;
        }
        prefetch.wake();
    }

    /** Stops reading and drops what was read, so that a blocked partition takes no memory from the others. */
    void close() {
        long dropped;
        synchronized (this) {
            readFrom = null;
            ended = false;
            dropped = waiting.stream().mapToLong(Fetch.Batch::bytes).sum();
            waiting.clear();
        }
        free(dropped);
    }

    /** Where reading has got to, or null while it is stopped. */
    synchronized @Nullable Position readFrom() {
        return gap == null && !ended ? readFrom : null;
    }

    /** The same, but also null while there is no room. */
    synchronized @Nullable Position wanted() {
        return bytes < prefetch.share() ? readFrom() : null;
    }

    /** Takes what was read from a position, unless reading was stopped or moved meanwhile. */
    synchronized boolean offer(Position from, Fetch fetch) {
        if (!from.equals(readFrom())) {
            return false;
        }
        if (fetch instanceof Fetch.Batch batch) {
            waiting.add(batch);
            bytes += batch.bytes();
            prefetch.take(batch.bytes());
            readFrom = batch.next();
        } else if (fetch instanceof Fetch.Gap found) {
            gap = found;
        } else {
            ended = true;
        }
        return true;
    }

    /** Why the partition has halted. It stays so for this lease: a stream that grew back would hide the gap. */
    synchronized Fetch.@Nullable Gap gap() {
        return gap;
    }

    /** When the first waiting event was appended. */
    synchronized Optional<Instant> oldest() {
        return waiting.stream()
                .filter(batch -> !batch.events().isEmpty())
                .findFirst()
                .map(batch -> batch.events().get(0).timestamp());
    }

    /** Whether there is a batch to take, or the end of a sealed partition to act on. */
    synchronized boolean hasNews() {
        return ended || !waiting.isEmpty();
    }

    /** Whether the partition is sealed and its last batch has been taken. */
    synchronized boolean isExhausted() {
        return ended && waiting.isEmpty();
    }

    /** The next batch, joined with those after it that fit. Call {@link #free} with its bytes afterwards. */
    synchronized Fetch.@Nullable Batch take(int maxEvents) {
        Fetch.Batch first = waiting.poll();
        if (first == null || !fits(first.events().size(), maxEvents)) {
            return first;
        }
        List<Event> events = new ArrayList<>(first.events());
        Fetch.Batch last = first;
        long total = first.bytes();
        while (fits(events.size(), maxEvents)) {
            last = waiting.remove();
            events.addAll(last.events());
            total += last.bytes();
        }
        return new Fetch.Batch(first.partition(), events, last.next(), total);
    }

    private boolean fits(int taken, int maxEvents) {
        return !waiting.isEmpty() && taken + waiting.element().events().size() <= maxEvents;
    }

    void free(long freed) {
        boolean madeRoom;
        synchronized (this) {
            long share = prefetch.share();
            madeRoom = bytes >= share && bytes - freed < share;
            bytes -= freed;
        }
        prefetch.free(freed, madeRoom);
    }
}
