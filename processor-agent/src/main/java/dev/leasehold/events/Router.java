package dev.leasehold.events;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.leasehold.source.Generation;
import dev.leasehold.source.NewEvent;
import dev.leasehold.source.Routed;
import dev.leasehold.source.Source;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Sends events to a stream's partitions. It is thread-safe, holds nothing to close, and returns once the source has the
 * events. It never sends again by itself: see {@link dev.leasehold.source.SourceException#inDoubt}.
 */
public final class Router {
    /** Kafka cannot tell a producer that partitions were added, so the layout is read again now and then. */
    private static final Duration LAYOUT_AGE = Duration.ofSeconds(5);

    private record Known(Generation generation, long readNanos) {}

    private final Source source;

    /** Starts anywhere, so that many short-lived routers do not all begin with one partition. */
    private final AtomicLong turn = new AtomicLong(ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE));

    private volatile @Nullable Known known;

    public Router(Source source) {
        this.source = source;
    }

    /** Which of so many partitions a key goes to: the same that Kafka's Java producer chooses. */
    public static int partitionOf(String key, int partitions) {
        return (Murmur2.hash(key.getBytes(UTF_8)) & Integer.MAX_VALUE) % partitions;
    }

    /** Sends a value in UTF-8 to its key's partition. */
    public void send(@Nullable String key, String value) {
        send(NewEvent.of(key, value));
    }

    /** Sends an event to its key's partition; without a key, to each partition in turn. */
    public void send(NewEvent event) {
        send(List.of(event));
    }

    /**
     * Sends events together. Those with a key keep their order. Of m without one, each of the n partitions gets
     * ⌊m/n⌋, and the rest go to distinct random partitions. Redis and PostgreSQL append all or none.
     */
    public void send(List<NewEvent> events) {
        if (events.isEmpty()) {
            return;
        }
        Known cached = known;
        Generation generation = cached == null || System.nanoTime() - cached.readNanos() > LAYOUT_AGE.toNanos()
                ? refresh()
                : cached.generation();
        while (!source.append(generation, route(events, generation))) {
            generation = refresh();
        }
    }

    private Generation refresh() {
        Generation generation = source.layout().current();
        known = new Known(generation, System.nanoTime());
        return generation;
    }

    private List<Routed> route(List<NewEvent> events, Generation generation) {
        int size = generation.size();
        List<Routed> routed = new ArrayList<>(events.size());
        // A shuffle that is only carried as far as it is needed: it costs nothing per unused partition.
        Map<Integer, Integer> shuffled = new HashMap<>();
        int keyless = 0;
        for (NewEvent event : events) {
            String key = event.key();
            int index;
            if (key != null) {
                index = partitionOf(key, size);
            } else if (events.size() == 1) {
                index = Math.floorMod(turn.getAndIncrement(), size);
            } else {
                if (keyless < size) {
                    int other = ThreadLocalRandom.current().nextInt(keyless, size);
                    int displaced = shuffled.getOrDefault(keyless, keyless);
                    shuffled.put(keyless, shuffled.getOrDefault(other, other));
                    if (other != keyless) {
                        shuffled.put(other, displaced);
                    }
                }
                index = requireNonNull(shuffled.get(keyless++ % size));
            }
            routed.add(new Routed(generation.firstPartition() + index, event));
        }
        return routed;
    }
}
