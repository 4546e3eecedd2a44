package dev.leasehold.events;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntSupplier;

/** The memory that a processor may fill with events, shared equally among its partitions. */
final class Prefetch {
    private final long limitBytes;
    private final IntSupplier partitions;
    private final Runnable wake;
    private final AtomicLong usedBytes = new AtomicLong();

    Prefetch(long limitBytes, IntSupplier partitions, Runnable wake) {
        this.limitBytes = limitBytes;
        this.partitions = partitions;
        this.wake = wake;
    }

    /** A partition that holds less than this may read more. */
    long share() {
        return Math.max(1, limitBytes / Math.max(1, partitions.getAsInt()));
    }

    /** The most to ask for at once. */
    long readBytes() {
        return Math.max(1, limitBytes / 4);
    }

    boolean isFull() {
        return usedBytes.get() >= limitBytes;
    }

    void take(long bytes) {
        usedBytes.addAndGet(bytes);
    }

    void free(long bytes, boolean madeRoomInPartition) {
        long before = usedBytes.getAndAdd(-bytes);
        if (madeRoomInPartition || (before >= limitBytes && before - bytes < limitBytes)) {
            wake();
        }
    }

    /** Tells the pump that there is something new to read. */
    void wake() {
        wake.run();
    }
}
