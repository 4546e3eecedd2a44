package dev.leasehold.agent;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * Runs users' code on one thread while it is quick, and on more while it blocks. So ten thousand quick callbacks cost
 * one thread, and a slow one holds the others up for a few milliseconds only. The agent's loop supervises it.
 */
final class ElasticPool implements Executor {
    private static final long CHECK_NANOS = 2_000_000;
    /** A thread that starts fewer tasks than this between two checks is being held up. */
    private static final int QUICK_TASKS_PER_CHECK = 4;

    private final Inbox inbox;
    private final ThreadPoolExecutor threads;
    private final AtomicInteger running = new AtomicInteger();
    private final AtomicInteger started = new AtomicInteger();
    private volatile long checkAt = Long.MAX_VALUE;

    ElasticPool(String name, Inbox inbox) {
        this(task -> new UserThread(inbox, name, task), inbox);
    }

    @SuppressWarnings("ErroneousThreadPoolConstructorChecker") // It grows by its core size.
    ElasticPool(ThreadFactory factory, Inbox inbox) {
        this.inbox = inbox;
        threads = new ThreadPoolExecutor(
                1,
                Integer.MAX_VALUE,
                5,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                factory,
                // What comes after the end has nobody left to hold up.
                (task, pool) -> factory.newThread(task).start());
    }

    @Override
    public void execute(Runnable task) {
        threads.execute(() -> {
            started.incrementAndGet();
            running.incrementAndGet();
            try {
                task.run();
            } finally {
                running.decrementAndGet();
                // Waking once for a run of tasks lets their releases share a transaction.
                if (threads.getQueue().isEmpty()) {
                    inbox.wake();
                }
            }
        });
        if (checkAt == Long.MAX_VALUE) {
            inbox.wake();
        }
    }

    /** Adds threads if all are held up while tasks wait; returns when to be called again. */
    long supervise(long now) {
        if (threads.getQueue().isEmpty()) {
            checkAt = Long.MAX_VALUE;
            if (threads.getCorePoolSize() > 1) {
                threads.setCorePoolSize(1);
            }
            // A task queued since the first look saw a check pending, and woke nobody.
            return threads.getQueue().isEmpty() ? Long.MAX_VALUE : now;
        }
        if (checkAt == Long.MAX_VALUE || now >= checkAt) {
            int size = threads.getPoolSize();
            boolean heldUp = started.getAndSet(0) < QUICK_TASKS_PER_CHECK * size && running.get() >= size;
            if (heldUp && checkAt != Long.MAX_VALUE) {
                grow(size);
            }
            checkAt = now + CHECK_NANOS;
        }
        return checkAt;
    }

    private void grow(int size) {
        try {
            // Starting threads takes the loop's time, so only so many at once.
            threads.setCorePoolSize(size + Math.min(size, 32));
        } catch (OutOfMemoryError noThread) {
            // The tasks wait their turn. Below its core size, the pool would try again for each one that is added.
            threads.setCorePoolSize(Math.max(1, threads.getPoolSize()));
        }
    }

    /** Lets the tasks that are queued run, and waits a little for them. */
    void shutDown(Duration wait) {
        // The loop supervises no longer, and a queued task may be the one that interrupts a blocked callback.
        long deadline = MonotonicClock.now() + wait.toNanos();
        for (long now = MonotonicClock.now();
                now < deadline && supervise(now) != Long.MAX_VALUE;
                now = MonotonicClock.now()) {
            LockSupport.parkNanos(CHECK_NANOS);
        }
        threads.shutdown();
        boolean unused = Uninterruptibles.awaitTerminationUninterruptibly(threads, wait);
    }
}
