package dev.leasehold.bench.lease;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;

/** Keeps exactly one write in flight for each partition, so that none is merged away and each one counted is stored. */
final class WriteLoad {
    private static final Duration LENGTH = Duration.ofSeconds(2);

    /** Never repeats, so that no write can be skipped as unchanged. */
    private static final AtomicLong POSITIONS = new AtomicLong();

    interface Writer {
        CompletableFuture<Void> write(int partition, String position);
    }

    private final Writer writer;
    private final LongAdder stored = new LongAdder();
    private final LongAdder failures = new LongAdder();
    private final Semaphore ended = new Semaphore(0);
    private volatile boolean running = true;

    WriteLoad(Writer writer) {
        this.writer = writer;
    }

    double perSecond(int partitions) throws InterruptedException {
        long started = System.nanoTime();
        for (int partition = 0; partition < partitions; partition++) {
            write(partition);
        }
        Thread.sleep(LENGTH.toMillis());
        running = false;
        if (!ended.tryAcquire(partitions, 1, TimeUnit.MINUTES)) {
            throw new IllegalStateException("some writes were neither stored nor refused within a minute");
        }
        return stored.doubleValue() / ((System.nanoTime() - started) / 1e9);
    }

    long failures() {
        return failures.sum();
    }

    private void write(int partition) {
        var unused = writer.write(partition, Long.toString(POSITIONS.incrementAndGet()))
                .whenComplete((done, failure) -> {
                    (failure == null ? stored : failures).increment();
                    if (running && failure == null) {
                        write(partition);
                    } else {
                        ended.release();
                    }
                });
    }
}
