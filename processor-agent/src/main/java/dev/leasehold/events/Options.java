package dev.leasehold.events;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** An event processor's settings; {@link EventProcessor.Builder} explains each. */
record Options(
        int batchSize,
        int threads,
        long prefetchBytes,
        Duration statusInterval,
        Duration stallAfter,
        Checkpoints checkpoints,
        Failures failures,
        PartitionListener listener) {

    record Checkpoints(boolean manual, long everyEvents, Duration every, Duration whenIdle) {}

    record Failures(
            Duration firstPause,
            Duration longestPause,
            int attempts,
            @Nullable DeadLetters deadLetters) {
        Duration pauseAfter(int failures) {
            Duration doubled = firstPause.multipliedBy(1L << Math.min(failures - 1, 20));
            return doubled.compareTo(longestPause) < 0 ? doubled : longestPause;
        }
    }
}
