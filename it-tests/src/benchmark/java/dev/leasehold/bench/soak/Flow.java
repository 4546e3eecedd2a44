package dev.leasehold.bench.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.leasehold.events.EventProcessorBuilder;
import dev.leasehold.events.PartitionContext;
import dev.leasehold.events.PartitionListener;
import dev.leasehold.events.Router;
import dev.leasehold.source.NewEvent;
import dev.leasehold.source.Source;
import dev.leasehold.source.Sources;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;

/** A stream whose events count upwards for each key, and the check that they are handled that way. */
final class Flow implements AutoCloseable {
    static final int PARTITIONS = 13;
    private static final int KEYS = 41;

    private final String uri;
    private final Source source;
    private final Router router;
    private final AtomicLong sent = new AtomicLong();
    private final AtomicLong deliveries = new AtomicLong();
    private final AtomicLongArray highest = new AtomicLongArray(KEYS);
    private final AtomicReference<String> fault = new AtomicReference<>();

    Flow(String uri, String stream) {
        this.uri = uri;
        source = Sources.open(uri, stream);
        source.create(PARTITIONS);
        source.retention().orElseThrow().setPeriod(Duration.ofSeconds(5));
        router = new Router(source);
    }

    String name() {
        return source.stream();
    }

    /** A connection of its own, as each process would have. */
    Source open() {
        return Sources.open(uri, source.stream());
    }

    /** Sends the next event of every key. */
    synchronized void send() {
        String number = String.valueOf(sent.get() + 1);
        router.send(IntStream.range(0, KEYS)
                .mapToObj(key -> NewEvent.of(String.valueOf(key), number))
                .toList());
        sent.incrementAndGet();
    }

    /** A new lease may go back to the checkpoint. Within one, each event must follow the one before it. */
    void handleWith(EventProcessorBuilder processor) {
        Map<Integer, Map<Integer, Long>> inThisLease = new ConcurrentHashMap<>();
        processor
                .partitionListener(new PartitionListener() {
                    @Override
                    public void onOpen(PartitionContext partition) {
                        inThisLease.put(partition.lease().partition(), new HashMap<>());
                    }
                })
                .onEvent((event, partition) -> {
                    int key = Integer.parseInt(event.key());
                    long number = Long.parseLong(event.text());
                    Long previous = inThisLease.get(event.partition()).put(key, number);
                    long reached = highest.getAndAccumulate(key, number, Math::max);
                    if (number > reached + 1 || (previous != null && number != previous + 1)) {
                        fault.compareAndSet(
                                null,
                                "key %d: event %d came after %s in its lease, and after %d in all"
                                        .formatted(key, number, previous, reached));
                    }
                    deliveries.incrementAndGet();
                });
    }

    void assertInOrder() {
        assertThat(fault.get()).as("the first event out of order in %s", name()).isNull();
    }

    /** Returns once every event that was sent before the call has been handled. */
    void awaitHandled() {
        long last = sent.get();
        Waits.until(() -> assertThat(IntStream.range(0, KEYS).mapToLong(highest::get))
                .as("the last event of each key in %s", name())
                .allMatch(number -> number >= last));
        assertInOrder();
    }

    long trimmed() {
        return source.bounds(IntStream.range(0, PARTITIONS).boxed().toList()).values().stream()
                .mapToLong(bounds -> bounds.start().offset())
                .sum();
    }

    /** Sent, delivered again, and trimmed. */
    List<Long> counts() {
        return List.of(sent.get() * KEYS, deliveries.get() - sent.get() * KEYS, trimmed());
    }

    @Override
    public void close() {
        source.close();
    }
}
