package dev.leasehold.bench.events;

import dev.leasehold.events.Router;
import dev.leasehold.source.NewEvent;
import dev.leasehold.source.Source;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Fills streams with 100-byte events, the same number in each partition. */
final class Backlog {
    static final int VALUE_BYTES = 100;
    static final int BATCH = 500;

    private Backlog() {}

    static byte[] value() {
        byte[] value = new byte[VALUE_BYTES];
        new Random(1).nextBytes(value);
        return value;
    }

    /** Returns the microseconds that each event took. */
    static double fill(Source source, int events, int perSend) {
        source.create(Tally.PARTITIONS);
        byte[] value = value();
        List<NewEvent> onePerPartition = IntStream.range(0, Tally.PARTITIONS)
                .mapToObj(partition -> IntStream.iterate(1000, n -> n + 1)
                        .mapToObj(n -> "c-" + n)
                        .filter(key -> Router.partitionOf(key, Tally.PARTITIONS) == partition)
                        .findFirst()
                        .orElseThrow())
                .map(key -> NewEvent.of(key, value))
                .toList();
        List<NewEvent> batch = IntStream.range(0, perSend)
                .mapToObj(n -> onePerPartition.get(n % Tally.PARTITIONS))
                .toList();
        Router router = new Router(source);
        long began = System.nanoTime();
        for (int sent = 0; sent < events; sent += perSend) {
            router.send(batch);
        }
        return (System.nanoTime() - began) / 1e3 / events;
    }
}
