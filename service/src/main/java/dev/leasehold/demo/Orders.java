package dev.leasehold.demo;

import dev.leasehold.events.PartitionContext;
import dev.leasehold.events.Router;
import dev.leasehold.source.Event;
import dev.leasehold.source.memory.InMemorySource;
import java.io.IOException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLongArray;

/** The demo's work: orders that arrive in waves, and take a moment each. Three agents keep up; two fall behind. */
final class Orders implements AutoCloseable {
    private static final int PARTITIONS = 24;
    private static final int TICKS_PER_SECOND = 10;
    private static final int MOST_WAITING = 5_000;
    private static final int KEPT = 2_000;

    final InMemorySource source = new InMemorySource("orders", PARTITIONS);

    private final Router router = new Router(source);
    private final long[] sent = new long[PARTITIONS];
    private final AtomicLongArray handled = new AtomicLongArray(PARTITIONS);
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final Future<?> flow;
    private volatile int jammed = -1;
    private long ticks;

    Orders() {
        flow = timer.scheduleWithFixedDelay(this::arrive, 0, 1000 / TICKS_PER_SECOND, TimeUnit.MILLISECONDS);
    }

    /** Makes every event of one partition fail, or of none. */
    void jam(boolean on) {
        jammed = on ? ThreadLocalRandom.current().nextInt(PARTITIONS) : -1;
    }

    boolean isJammed() {
        return jammed >= 0;
    }

    void handle(Event event, PartitionContext partition) throws InterruptedException, IOException {
        if (event.partition() == jammed) {
            throw new IOException("the payment service refuses " + event.key());
        }
        Thread.sleep(15);
        handled.accumulateAndGet(event.partition(), event.position().offset(), Math::max);
    }

    private void arrive() {
        double perSecond = 290 + 130 * Math.sin(ticks++ / (6.0 * TICKS_PER_SECOND));
        for (int i = 0; i < perSecond / TICKS_PER_SECOND; i++) {
            String customer = "customer-" + ThreadLocalRandom.current().nextInt(1_000);
            int partition = Router.partitionOf(customer, PARTITIONS);
            // A demo may be left running with a partition paused, and must not fill the memory.
            if (sent[partition] - handled.get(partition) < MOST_WAITING) {
                router.send(customer, "order " + sent[partition]++);
            }
        }
        int partition = (int) (ticks % PARTITIONS);
        if (handled.get(partition) > KEPT) {
            source.expire(partition, handled.get(partition) - KEPT);
        }
    }

    @Override
    public void close() {
        flow.cancel(true);
        timer.shutdownNow();
    }
}
