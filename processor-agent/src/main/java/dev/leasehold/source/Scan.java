package dev.leasehold.source;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Finds a place in a partition by reading up to it, for stores that cannot seek there. */
public final class Scan {
    private Scan() {}

    /** The position just before the first event that matches, or the partition's present end. */
    public static Position toFirst(Source source, int partition, Predicate<Event> wanted) {
        Bounds bounds = source.bounds(partition);
        Position position = bounds.start();
        try (Reader reader = source.openReader()) {
            while (position.offset() < bounds.end().offset()) {
                List<Fetch> found = reader.read(Map.of(partition, position), 10_000, 8 << 20, Duration.ZERO);
                if (found.isEmpty() || found.get(0) instanceof Fetch.End) {
                    return bounds.end();
                }
                if (!(found.get(0) instanceof Fetch.Batch batch)) {
                    throw new SourceException(((Fetch.Gap) found.get(0)).description());
                }
                for (Event event : batch.events()) {
                    if (wanted.test(event)) {
                        return position;
                    }
                    position = event.position();
                }
                position = batch.next();
            }
            return position;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SourceException("interrupted while searching partition " + partition, e, false);
        }
    }
}
