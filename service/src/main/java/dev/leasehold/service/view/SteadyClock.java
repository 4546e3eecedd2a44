package dev.leasehold.service.view;

/** Milliseconds that start at the wall clock's and then never jump, so that silence can be judged on them. */
final class SteadyClock {
    private static final long START_MILLIS = System.currentTimeMillis();
    private static final long START_NANOS = System.nanoTime();

    private SteadyClock() {}

    static long millis() {
        return START_MILLIS + (System.nanoTime() - START_NANOS) / 1_000_000;
    }
}
