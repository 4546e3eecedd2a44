package dev.leasehold.admin;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Waits for something that can only be looked at. */
final class Polling {
    private static final long FIRST_PAUSE_NANOS = 5_000_000;
    private static final long LONGEST_PAUSE_NANOS = 200_000_000;

    private Polling() {}

    /** Returns what it saw last, which does not meet the condition if the time ran out. */
    static <T> T until(Supplier<T> look, Predicate<T> condition, Duration timeout) throws InterruptedException {
        long deadline = System.nanoTime() + TimeUnit.NANOSECONDS.convert(timeout);
        for (long pause = FIRST_PAUSE_NANOS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_NANOS)) {
            long started = System.nanoTime();
            T seen = look.get();
            long now = System.nanoTime();
            if (condition.test(seen) || now - deadline >= 0) {
                return seen;
            }
            // At least as long as the look took, so that watching a large group does not hold its rebalance up.
            TimeUnit.NANOSECONDS.sleep(Math.min(deadline - now, Math.max(pause, now - started)));
        }
    }
}
