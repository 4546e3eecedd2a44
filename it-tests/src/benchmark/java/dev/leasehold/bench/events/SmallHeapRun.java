package dev.leasehold.bench.events;

import dev.leasehold.events.EventProcessor;
import dev.leasehold.source.Source;
import dev.leasehold.source.Sources;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A child JVM that handles a backlog. Its handlers block at first, so that unbounded prefetching would show. */
public final class SmallHeapRun {
    private SmallHeapRun() {}

    public static void main(String[] zooKeeperUriStreamEvents) throws InterruptedException {
        Tally tally = new Tally(Long.parseLong(zooKeeperUriStreamEvents[3]));
        CompletableFuture<Boolean> gate = new CompletableFuture<Boolean>().completeOnTimeout(true, 4, TimeUnit.SECONDS);
        try (Source source = Sources.open(zooKeeperUriStreamEvents[1], zooKeeperUriStreamEvents[2]);
                EventProcessor processor =
                        EventSuite.processor(zooKeeperUriStreamEvents[0], source, (event, partition) -> {
                            gate.join();
                            tally.count(event.partition(), event.value());
                        })) {
            processor.start();
            tally.await();
        }
    }
}
