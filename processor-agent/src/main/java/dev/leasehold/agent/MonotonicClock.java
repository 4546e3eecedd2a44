package dev.leasehold.agent;

/** Nanoseconds since the class was loaded, so that times are never negative and compare without wrapping. */
final class MonotonicClock {
    private static final long ORIGIN = System.nanoTime();

    private MonotonicClock() {}

    static long now() {
        return System.nanoTime() - ORIGIN;
    }
}
