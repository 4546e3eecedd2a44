package dev.leasehold.service.scaling;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;

/** Where a group's lag is heading, as this instance has seen it. */
final class Trend {
    /** So that one steep moment cannot ask for a fleet. */
    private static final double STEEPEST = 2;

    private record Sample(long millis, long lag) {}

    private final long horizonMillis;
    private final Deque<Sample> samples = new ArrayDeque<>();

    Trend(Duration horizon) {
        horizonMillis = horizon.toMillis();
    }

    /** By what factor the lag will have changed at the horizon, if it goes on as in the last quarter of that time. */
    double growth(long nowMillis, long lag) {
        Sample base = samples.peekFirst();
        while (!samples.isEmpty() && nowMillis - samples.getFirst().millis() >= horizonMillis / 4) {
            base = samples.removeFirst();
        }
        samples.addLast(new Sample(nowMillis, lag));
        if (base == null || lag == 0 || nowMillis <= base.millis()) {
            return 1;
        }
        double change = (double) (lag - base.lag()) / (nowMillis - base.millis()) * horizonMillis;
        return Math.max(0, Math.min(STEEPEST, 1 + change / lag));
    }

    /** A gap in what is known must not pass for a fall or a rise. */
    void forget() {
        samples.clear();
    }
}
