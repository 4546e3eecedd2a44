package dev.leasehold.source.memory;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Maps;
import dev.leasehold.source.Bounds;
import dev.leasehold.source.Event;
import dev.leasehold.source.Fetch;
import dev.leasehold.source.Generation;
import dev.leasehold.source.Layout;
import dev.leasehold.source.NewEvent;
import dev.leasehold.source.Position;
import dev.leasehold.source.Reader;
import dev.leasehold.source.ResizableSource;
import dev.leasehold.source.Routed;
import dev.leasehold.source.SourceException;
import dev.leasehold.source.StoredEvent;
import dev.leasehold.source.Streams;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** A stream in this process's memory. Closing it does nothing, so that it can outlive the processors of a test. */
public final class InMemorySource implements ResizableSource {
    private final String stream;
    private final List<Log> logs = new ArrayList<>();
    private Layout layout = new Layout("", List.of());
    private boolean reachable = true;

    private static final class Log {
        final List<StoredEvent> events = new ArrayList<>();
        long start;
    }

    /** A stream that is yet to be {@linkplain #create created}. */
    public InMemorySource(String stream) {
        this.stream = Streams.checkName(stream);
    }

    /** A stream that exists, with this many partitions. */
    public InMemorySource(String stream, int partitions) {
        this(stream);
        create(partitions);
    }

    @Override
    public String kind() {
        return "memory";
    }

    @Override
    public String stream() {
        return stream;
    }

    @Override
    public synchronized void create(int partitions) {
        Streams.checkPartitions(partitions);
        if (logs.isEmpty()) {
            layout = new Layout(Streams.newId(), List.of());
            growTo(partitions);
        }
        Streams.checkCreated(this, partitions);
    }

    /** Adds partitions, as to a Kafka topic: keys move, and lose their order across the change. */
    public synchronized void growTo(int partitions) {
        checkState(layout.generations().size() <= 1, "a stream that was resized grows only by another resize");
        adopt(new Layout(layout.streamId(), List.of(new Generation(0, Math.max(partitions, logs.size())))));
    }

    @Override
    public synchronized boolean advanceTo(Layout resized) {
        if (!layout().plus(resized.current()).equals(resized)) {
            return false;
        }
        adopt(resized);
        notifyAll();
        return true;
    }

    private void adopt(Layout next) {
        layout = next;
        while (logs.size() < next.current().end()) {
            logs.add(new Log());
        }
    }

    /** Drops a partition's events up to an offset, as a retention limit would. */
    public synchronized void expire(int partition, long offset) {
        Log log = logs.get(partition);
        log.events.subList(0, (int) (offset - log.start)).clear();
        log.start = offset;
    }

    /** Deletes the stream. It can then be created again. */
    public synchronized void delete() {
        logs.clear();
    }

    /** While it is not reachable, every call fails as in an outage. */
    public synchronized void setReachable(boolean reachable) {
        this.reachable = reachable;
        notifyAll();
    }

    @Override
    public synchronized Layout layout() {
        checkUsable();
        return layout;
    }

    @Override
    public synchronized boolean append(Generation generation, List<Routed> events) {
        if (!layout().current().equals(generation)) {
            return false;
        }
        for (Routed routed : events) {
            Log log = logs.get(routed.partition());
            NewEvent event = routed.event();
            log.events.add(new StoredEvent(
                    routed.partition(),
                    new Position(log.start + log.events.size() + 1, layout.streamId()),
                    event.key(),
                    event.value(),
                    event.headers(),
                    System.currentTimeMillis()));
        }
        notifyAll();
        return true;
    }

    @Override
    public synchronized Map<Integer, Bounds> bounds(Collection<Integer> partitions) {
        return Maps.toMap(partitions, this::bounds);
    }

    @Override
    public synchronized Bounds bounds(int partition) {
        checkUsable();
        Log log = partition < logs.size() ? logs.get(partition) : new Log();
        Position start = new Position(log.start, layout.streamId());
        return new Bounds(start, start.at(log.start + log.events.size()));
    }

    @Override
    public Reader openReader() {
        return new MemoryReader();
    }

    @Override
    public void close() {}

    private void checkUsable() {
        if (!reachable) {
            throw new SourceException("stream \"" + stream + "\" is unreachable");
        }
        if (logs.isEmpty()) {
            throw Streams.missing(stream);
        }
    }

    private final class MemoryReader implements Reader {
        private boolean woken;

        @Override
        public List<Fetch> read(Map<Integer, Position> from, int eventsPerPartition, long maxBytes, Duration wait)
                throws InterruptedException {
            long deadline = System.nanoTime() + wait.toNanos();
            synchronized (InMemorySource.this) {
                while (true) {
                    List<Fetch> found = new ArrayList<>();
                    from.forEach((partition, position) -> fetch(
                                    partition, position, eventsPerPartition, maxBytes / from.size())
                            .ifPresent(found::add));
                    long left = deadline - System.nanoTime();
                    if (!found.isEmpty() || woken || left <= 0) {
                        woken = false;
                        return found;
                    }
                    TimeUnit.NANOSECONDS.timedWait(InMemorySource.this, left);
                }
            }
        }

        private Optional<Fetch> fetch(int partition, Position from, int maxEvents, long maxBytes) {
            Bounds bounds = bounds(partition);
            Optional<Fetch> gap = bounds.gapAt(from).map(why -> new Fetch.Gap(partition, why));
            if (gap.isPresent()) {
                return gap;
            }
            if (from.offset() == bounds.end().offset()) {
                return layout.isSealed(partition) ? Optional.of(new Fetch.End(partition)) : Optional.empty();
            }
            Log log = logs.get(partition);
            List<Event> events = new ArrayList<>();
            long bytes = 0;
            for (StoredEvent event : log.events.subList((int) (from.offset() - log.start), log.events.size())) {
                events.add(event);
                bytes += event.bytes();
                if (events.size() == maxEvents || bytes >= maxBytes) {
                    break;
                }
            }
            return Optional.of(new Fetch.Batch(partition, events, from.at(from.offset() + events.size()), bytes));
        }

        @Override
        public void wake() {
            synchronized (InMemorySource.this) {
                woken = true;
                InMemorySource.this.notifyAll();
            }
        }

        @Override
        public void close() {}
    }
}
