package dev.leasehold.bench.events;

import static com.google.common.base.Preconditions.checkState;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Counts handled events, per partition so that threads share nothing, and notes when the first and last came. */
final class Tally {
    static final int PARTITIONS = 16;
    private static final int LONGS_PER_CACHE_LINE = 16;

    private final long[] counts = new long[PARTITIONS * LONGS_PER_CACHE_LINE];
    private final long perPartition;
    private final CountDownLatch unfinished = new CountDownLatch(PARTITIONS);
    private final long createdNanos = System.nanoTime();
    private final AtomicLong firstNanos = new AtomicLong(Long.MAX_VALUE);
    private final AtomicLong lastNanos = new AtomicLong(Long.MIN_VALUE);

    Tally(long events) {
        perPartition = events / PARTITIONS;
    }

    /** The handler. It looks at the value, so that no contender can skip producing it. */
    void count(int partition, byte[] value) {
        checkState(value.length == Backlog.VALUE_BYTES, "a value has the wrong length");
        long count = ++counts[partition * LONGS_PER_CACHE_LINE];
        if (count == 1) {
            firstNanos.accumulateAndGet(System.nanoTime(), Math::min);
        }
        if (count == perPartition) {
            lastNanos.accumulateAndGet(System.nanoTime(), Math::max);
            unfinished.countDown();
        }
    }

    boolean isComplete() {
        return unfinished.getCount() == 0;
    }

    void await() throws InterruptedException {
        checkState(unfinished.await(5, TimeUnit.MINUTES), "not every event arrived");
    }

    double eventsPerSecond(boolean includingStart) {
        return perPartition * PARTITIONS * 1e9 / (lastNanos.get() - (includingStart ? createdNanos : firstNanos.get()));
    }
}
