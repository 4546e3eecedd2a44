package dev.leasehold.bench.rebalance;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;

/** Makes one call for each item, all at once, from threads that stand ready before the clock starts. */
final class Together<T> {
    private static final long RETURN_LIMIT_MILLIS = 120_000;

    interface Call<T> {
        void on(T item) throws Exception;
    }

    private final List<Thread> threads = new ArrayList<>();
    private final AtomicReference<Throwable> failure = new AtomicReference<>();
    private volatile boolean released;

    Together(List<T> items, Call<T> call) throws InterruptedException {
        CountDownLatch ready = new CountDownLatch(items.size());
        for (T item : items) {
            Thread thread = new Thread(
                    () -> {
                        ready.countDown();
                        while (!released) {
                            LockSupport.park();
                        }
                        try {
                            call.on(item);
                        } catch (Throwable thrown) {
                            failure.compareAndSet(null, thrown);
                        }
                    },
                    "bench-caller");
            threads.add(thread);
            thread.start();
        }
        ready.await();
    }

    // Not a latch: its waiters wake each other in a chain, in which each must first get a core.
    void release() {
        released = true;
        threads.forEach(LockSupport::unpark);
    }

    void await() throws InterruptedException, ExecutionException {
        for (Thread thread : threads) {
            thread.join(RETURN_LIMIT_MILLIS);
            if (thread.isAlive()) {
                IllegalStateException stuck = new IllegalStateException("a member's call has not returned");
                stuck.setStackTrace(thread.getStackTrace());
                throw stuck;
            }
        }
        rethrowFailure();
    }

    void run() throws InterruptedException, ExecutionException {
        release();
        await();
    }

    void rethrowFailure() throws ExecutionException {
        if (failure.get() != null) {
            throw new ExecutionException(failure.get());
        }
    }
}
